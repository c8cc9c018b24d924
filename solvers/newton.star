"""Hessian-free Newton: conjugate gradients on a subsample, then a line search"""
paper = "Bottou, Curtis and Nocedal, Optimization methods for large-scale machine learning, section 6.1 (2018)"
family, rank, cost = "curvature", 20, "n for each trial point, and the sample for each product"
options = {
    "step": None,
    "batch": None,
    "sample": option(1, "rows in the Hessian; up to 1, their share", above = 0),
    "cg": option(50, "the most Hessian products in an iteration", least = 1, most = 1000, whole = True),
}
hints = {"evals": lambda s: 10 * s.n}

def start(s):
    s.f, s.slope = s.loss_and_grad(s.w)

def step(s):
    s.g = s.slope
    rows = s.sample(ceil(s.sample * s.n if s.sample <= 1 else s.sample))
    p = conjugate_gradients(s, rows)
    for halvings in range(30):
        t = pow(0.5, halvings)
        f, slope = s.loss_and_grad(s.w + t * p)
        if f <= s.f + 1e-4 * t * dot(s.g, p):
            s.w, s.f, s.slope = s.w + t * p, f, slope
            break

def conjugate_gradients(s, rows):
    p, r, d = 0 * s.g, -s.g, -s.g
    rr = dot(r, r)
    enough = min(0.25, sqrt(rr)) * rr
    for i in range(s.cg):
        Hd = s.hessp(s.w, d, rows)
        if dot(d, Hd) <= 0:
            return p if i else d
        a = rr / dot(d, Hd)
        p, r = p + a * d, r - a * Hd
        rr, before = dot(r, r), rr
        if rr <= enough:
            break
        d = r + rr / before * d
    return p
