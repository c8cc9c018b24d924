"""SGD with a diminishing step"""
paper = "Robbins and Monro, A stochastic approximation method (1951)"
prox = True
options = {"schedule": "inverse"}  # alpha = step/(1 + (k − 1)/tau)

def step(s):
    s.g = s.grad(s.w, s.sample())
    s.w = s.prox(s.w - s.alpha * s.g, s.alpha)
