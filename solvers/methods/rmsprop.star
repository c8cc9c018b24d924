"""steps scaled by each coordinate's recent squared gradients"""
paper = "Tieleman and Hinton, Neural networks for machine learning, lecture 6.5 (2012)"
family, rank, cost = "adaptive steps", 20, "b"
options = {
    "beta": option(0.99, "smoothing of the squared gradient", least = 0, below = 1),
    "eps": option(1e-8, "added to the root, against division by 0", above = 0),
}
hints = {"guess": 0.003}

def start(s):
    s.v = 0 * s.w

# As torch.optim.RMSprop.
def step(s):
    s.g = s.grad(s.w, s.sample())
    s.v = s.beta * s.v + (1 - s.beta) * s.g * s.g
    s.w = s.w - s.alpha * s.g / (sqrt(s.v) + s.eps)
