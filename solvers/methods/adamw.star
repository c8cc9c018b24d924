"""Adam with weight decay outside the gradient"""
paper = "Loshchilov and Hutter, Decoupled weight decay regularization (2019)"
options = {
    "beta1": option(0.9, "smoothing of the gradient", least = 0, below = 1),
    "beta2": option(0.999, "smoothing of the squared gradient", least = 0, below = 1),
    "eps": option(1e-8, "added to the root, against division by 0", above = 0),
    "decay": option(0.01, "weight decay for each unit of step", least = 0),
}
hints = {"guess": 0.003}

def start(s):
    s.m, s.v = 0 * s.w, 0 * s.w

def step(s):
    s.g = s.grad(s.w, s.sample())
    s.m = s.beta1 * s.m + (1 - s.beta1) * s.g
    s.v = s.beta2 * s.v + (1 - s.beta2) * s.g * s.g
    m = s.m / (1 - pow(s.beta1, s.k))
    v = s.v / (1 - pow(s.beta2, s.k))
    s.w = s.w - s.alpha * (m / (sqrt(v) + s.eps) + s.decay * s.w)
