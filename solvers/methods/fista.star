"""accelerated batch (proximal) gradient descent"""
paper = "Beck and Teboulle, A fast iterative shrinkage-thresholding algorithm for linear inverse problems (2009)"
family, rank, cost = "batch and coordinate", 15, "n"
prox = True
options = {"batch": None}
hints = {"safe": lambda L, noise: 1 / L}

def start(s):
    s.t, s.y = 1, s.w

def step(s):
    s.g = s.grad(s.y)
    w = s.prox(s.y - s.alpha * s.g, s.alpha)
    t = (1 + sqrt(1 + 4 * s.t * s.t)) / 2
    s.y = w + (s.t - 1) / t * (w - s.w)
    s.w, s.t = w, t
