"""steps by the sign of a smoothed gradient"""
paper = "Chen and others, Symbolic discovery of optimization algorithms (2023)"
family, rank, cost = "adaptive steps", 60, "b"
options = {
    "beta1": option(0.9, "smoothing of the direction", least = 0, below = 1),
    "beta2": option(0.99, "smoothing of the momentum", least = 0, below = 1),
    "decay": option(0.0, "weight decay for each unit of step", least = 0),
}
hints = {"guess": 0.001}

def start(s):
    s.m = 0 * s.w

# As optax's lion.
def step(s):
    s.g = s.grad(s.w, s.sample())
    direction = sign(s.beta1 * s.m + (1 - s.beta1) * s.g)
    s.w = s.w - s.alpha * (direction + s.decay * s.w)
    s.m = s.beta2 * s.m + (1 - s.beta2) * s.g
