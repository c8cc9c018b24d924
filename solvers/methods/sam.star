"""sharpness-aware SGD: the batch's gradient is taken a little way uphill"""
paper = "Foret, Kleiner, Mobahi and Neyshabur, Sharpness-aware minimization for efficiently improving generalization (2021)"
family, rank, cost = "stochastic gradient", 60, "2b"
options = {"rho": option(0.05, "how far uphill the gradient is taken", least = 0)}
hints = {"evals": lambda s: 2 * s.batch}

def step(s):
    batch = s.sample()
    g = s.grad(s.w, batch)
    uphill = s.rho * g / (norm(g) or 1)
    s.g = s.grad(s.w + uphill, batch)
    s.w = s.w - s.alpha * s.g
