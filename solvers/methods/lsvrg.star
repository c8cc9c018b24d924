"""SVRG without cycles: the anchor moves at random"""
paper = "Kovalev, Horváth and Richtárik, Don't jump through hoops and remove those loops (2020)"
family, rank, cost = "variance reduction", 40, "2b, and n for each anchor"
prox = True
options = {
    "p": option(lambda s: s.batch / s.n, "the chance that the anchor moves; auto is b/n", above = 0, most = 1, rounded = True),
}
hints = {
    "safe": lambda L, noise: 1 / (L + 5 * noise),  # the paper's 1/(6 Lmax) at b = 1
    "epochs": 4,
    "evals": lambda s: 2 * s.batch + s.p * s.n,
}

def start(s):
    s.anchor, s.full = s.w, s.grad(s.w)

def step(s):
    batch = s.sample()
    s.g = s.grad(s.w, batch) - s.grad(s.anchor, batch) + s.full
    if s.random() < s.p:
        s.anchor, s.full = s.w, s.grad(s.w)
    s.w = s.prox(s.w - s.alpha * s.g, s.alpha)
