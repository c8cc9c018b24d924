"""accelerated SVRG, whose momentum also pulls towards the anchor"""
paper = "Allen-Zhu, Katyusha: the first direct acceleration of stochastic gradient methods (2017)"
family, rank, cost = "variance reduction", 70, "2b, and n each cycle"
prox = True
options = {
    "inner": option(lambda s: max(2, ceil(2 * s.n / s.batch)), "iterations in a cycle; auto is 2n/b", least = 1, whole = True),
}
hints = {
    "safe": lambda L, noise: 1 / (L + 2 * noise),  # the paper's 1/(3 Lmax) at b = 1
    "epochs": 4,
    "evals": lambda s: 2 * s.batch + s.n / s.inner,
}

def start(s):
    s.z, s.mean = s.w, s.w

# w is the paper's y. tau1 is the larger of those for strongly convex problems and
# for convex ones, and on any other stays at 1/2.
def step(s):
    c = s.c or 0
    if (s.k - 1) % s.inner == 0:
        s.anchor, s.full, s.weight = s.mean, s.grad(s.mean), 0
    tau1, tau2 = 1 / 2, 1 / 2
    if s.L:
        cycle = (s.k - 1) // s.inner
        tau1 = min(1 / 2, max(sqrt(s.inner * c * s.alpha), 2 / (cycle + 4)))
    x = tau1 * s.z + tau2 * s.anchor + (1 - tau1 - tau2) * s.w
    batch = s.sample()
    s.g = s.full + s.grad(x, batch) - s.grad(s.anchor, batch)
    long = s.alpha / tau1
    s.z = s.prox((s.z - long * (s.g - c * x)) / (1 + long * c), long / (1 + long * c))
    s.w = s.prox(x - s.alpha * s.g, s.alpha)
    s.weight = s.weight / (1 + long * c) + 1
    s.mean = s.mean + (s.w - s.mean) / s.weight  # the next anchor
