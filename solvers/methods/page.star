"""SARAH that takes its full gradients at random"""
paper = "Li, Bao, Zhang and Richtárik, PAGE: a simple and optimal probabilistic gradient estimator for nonconvex optimization (2021)"
family, rank, cost = "variance reduction", 60, "n with probability p, else 2b"
prox = True
options = {
    "p": option(lambda s: s.batch / (s.n + s.batch), "the chance of a full gradient; auto is b/(n + b)", above = 0, most = 1, rounded = True),
}
hints = {
    "safe": lambda L, noise: 1 / (L + 2 * noise),
    "epochs": 4,
    "evals": lambda s: s.p * s.n + (1 - s.p) * 2 * s.batch,
}

def start(s):
    s.heads = True

def step(s):
    if s.heads:
        s.g = s.grad(s.w)
    else:
        batch = s.sample()
        s.g = s.g + s.grad(s.w, batch) - s.grad(s.previous, batch)
    s.previous = s.w
    s.w = s.prox(s.w - s.alpha * s.g, s.alpha)
    s.heads = s.random() < s.p
