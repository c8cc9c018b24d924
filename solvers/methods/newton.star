"""Hessian-free Newton: conjugate gradients on a subsample, then a line search"""
paper = "Bottou, Curtis and Nocedal, Optimization methods for large-scale machine learning, section 6.1 (2018)"
family, rank, cost = "curvature", 20, "n for each trial point, and the sample for each product"
options = {
    "step": None,
    "batch": None,
    "sample": option(500, "rows in the first Hessian; up to 1, their share", above = 0),
    "growth": option(1.3, "the sample's factor for each iteration", least = 1),
    "cg": option(100, "the most Hessian products in an iteration", least = 1, most = 1000, whole = True),
}
hints = {"evals": lambda s: 10 * s.n}

def start(s):
    s.f, s.slope = s.loss_and_grad(s.w)
    s.size = s.sample * s.n if s.sample <= 1 else s.sample
    s.typical = None  # the curvature along the first gradient

def step(s):
    s.g = s.slope
    rows = s.sample(ceil(min(s.n, s.size)))
    s.size = min(s.n, s.size) * s.growth
    p = conjugate_gradients(s, rows)
    t, descent = 1, dot(s.g, p)
    while s.f + t * descent < s.f:  # until the gain would be lost in rounding
        f, slope = s.loss_and_grad(s.w + t * p)
        if f <= s.f + 1e-4 * t * descent:
            s.w, s.f, s.slope = s.w + t * p, f, slope
            break
        if s.growth > 1 and len(rows) < s.n:  # the sample has misled, so a larger one tries again
            s.size = 4 * len(rows)
            break
        t = t / 2

# Solves H·p = −g until a fifth of the residual is left, or the curvature is not positive.
# A sample misses rare features, so H gains about the curvature that a missed row has,
# and is not worth more products than three passes over the data would cost.
def conjugate_gradients(s, rows):
    p, r, d = 0 * s.g, -s.g, -s.g
    rr = dot(r, r)
    enough = rr / 25
    products = s.cg if len(rows) == s.n else min(s.cg, max(10, 3 * s.n // len(rows)))
    for i in range(products):
        if rr <= enough:
            break
        Hd = s.hessp(s.w, d, rows)
        s.typical = s.typical or abs(dot(d, Hd)) / rr
        Hd = Hd + s.typical / 5 * (1 / len(rows) - 1 / s.n) * d
        if dot(d, Hd) <= 1e-14 * s.typical * dot(d, d):
            return p if i else d
        a = rr / dot(d, Hd)
        p, r = p + a * d, r - a * Hd
        rr, before = dot(r, r), rr
        d = r + rr / before * d
    return p
