"""steps along the mean of each sample's last gradient; biased"""
paper = "Schmidt, Le Roux and Bach, Minimizing finite sums with the stochastic average gradient (2017)"
hints = {"safe": lambda L, noise: 1 / (L + noise), "epochs": 20, "stale": True}

def start(s):
    s.past = s.table(s.w)

def step(s):
    s.past.refresh(s.w, s.sample())
    s.g = s.past.mean + s.ridge(s.w)
    s.w = s.w - s.alpha * s.g
