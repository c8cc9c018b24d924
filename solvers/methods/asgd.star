"""SGD that reports the average of its iterates"""
paper = "Polyak and Juditsky, Acceleration of stochastic approximation by averaging (1992)"
prox = True
options = {
    "schedule": "power",
    "start": option(0, "iterations before the average begins", least = 0, whole = True),
}

def step(s):
    if s.k == s.start + 1:
        s.total = s.w
    s.g = s.grad(s.w, s.sample())
    s.w = s.prox(s.w - s.alpha * s.g, s.alpha)
    if s.k > s.start:
        s.total = s.total + s.w
        s.report = s.total / (s.k - s.start + 1)
