"""SGD corrected by a full gradient at an anchor"""
paper = "Johnson and Zhang, Accelerating stochastic gradient descent using predictive variance reduction (2013)"
prox = True
options = {
    "inner": option(lambda s: max(2, ceil(2 * s.n / s.batch)), "iterations in a cycle; auto is 2n/b", least = 1, whole = True),
    "option": option("a", "a cycle ends at its last iterate (a), their mean (b) or a random one (c)", words = ["a", "b", "c"]),
}
hints = {
    "safe": lambda L, noise: 1 / (L + 4 * noise),
    "epochs": 4,
    "evals": lambda s: 2 * s.batch + s.n / s.inner,
}

def start(s):
    s.taken = 0

def step(s):
    if s.taken == 0:
        s.anchor, s.full = s.w, s.grad(s.w)
    batch = s.sample()
    s.g = s.grad(s.w, batch) - s.grad(s.anchor, batch) + s.full
    s.w = s.prox(s.w - s.alpha * s.g, s.alpha)
    s.taken += 1
    if s.option == "b":
        end_at_the_mean(s)
    if s.option == "c":
        end_at_a_random_iterate(s)
    s.taken %= s.inner

def end_at_the_mean(s):
    s.total = s.w if s.taken == 1 else s.total + s.w
    if s.taken == s.inner:
        s.w = s.total / s.inner

def end_at_a_random_iterate(s):
    if s.taken == 1:
        s.pick = 1 + floor(s.random() * s.inner)
    if s.taken == s.pick:
        s.picked = s.w
    if s.taken == s.inner:
        s.w = s.picked
