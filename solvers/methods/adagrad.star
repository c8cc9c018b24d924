"""steps scaled by each coordinate's summed squared gradients"""
paper = "Duchi, Hazan and Singer, Adaptive subgradient methods for online learning and stochastic optimization (2011)"
family, rank, cost = "adaptive steps", 10, "b"
options = {"eps": option(1e-10, "added to the root, against division by 0", above = 0)}
hints = {"guess": 0.1}

def start(s):
    s.v = 0 * s.w

# As torch.optim.Adagrad.
def step(s):
    s.g = s.grad(s.w, s.sample())
    s.v = s.v + s.g * s.g
    s.w = s.w - s.alpha * s.g / (sqrt(s.v) + s.eps)
