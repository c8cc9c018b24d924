"""proximal SGD with a diminishing step; needs a penalty"""
paper = "Duchi and Singer, Efficient online and batch learning using forward backward splitting (2009)"
prox = "required"
options = {"schedule": "inverse"}  # alpha = step/(1 + (k − 1)/tau)

def step(s):
    s.g = s.grad(s.w, s.sample())
    s.w = s.prox(s.w - s.alpha * s.g, s.alpha)
