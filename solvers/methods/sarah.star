"""a full gradient, kept up to date by each batch's change; biased"""
paper = "Nguyen, Liu, Scheinberg and Takáč, SARAH: a novel method for machine learning problems using stochastic recursive gradient (2017)"
family, rank, cost = "variance reduction", 50, "n at a cycle's start, else 2b"
prox = True
options = {
    "inner": option(lambda s: max(2, ceil(s.n / s.batch)), "iterations in a cycle; auto is n/b", least = 1, whole = True),
}
hints = {
    "safe": lambda L, noise: 1 / (L + noise),
    "epochs": 4,
    "evals": lambda s: (s.n + 2 * s.batch * (s.inner - 1)) / s.inner,
}

def step(s):
    if (s.k - 1) % s.inner == 0:
        s.g = s.grad(s.w)
    else:
        batch = s.sample()
        s.g = s.grad(s.w, batch) - s.grad(s.previous, batch) + s.g
    s.previous = s.w
    s.w = s.prox(s.w - s.alpha * s.g, s.alpha)
