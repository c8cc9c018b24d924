"""SGD with an Armijo search on its own batch; step is the largest that it tries"""
paper = "Vaswani and others, Painless stochastic gradient: interpolation, line-search, and convergence rates (2019)"
family, rank, cost = "adaptive steps", 55, "b, and b for each trial"
options = {
    "armijo": option(0.1, "the share of the promised decrease that a step must give", above = 0, below = 1),
    "beta": option(0.9, "what a step that fails is multiplied by", above = 0, below = 1),
    "gamma": option(2.0, "how much the step may grow in an epoch", least = 1),
}
hints = {"evals": lambda s: 2 * s.batch}

def start(s):
    s.eta = s.alpha

# Algorithm 1, with the last step grown a little as the first to try.
def step(s):
    batch = s.sample()
    f, s.g = s.loss_and_grad(s.w, batch)
    squared = dot(s.g, s.g)
    eta = min(s.alpha, s.eta * pow(s.gamma, s.batch / s.n))
    while s.armijo * eta * squared > 1e-15 * abs(f):  # rounding would hide a smaller decrease
        trial = s.w - eta * s.g
        if s.loss(trial, batch) <= f - s.armijo * eta * squared:
            s.w, s.eta = trial, eta
            s.log("step_size", eta)
            return
        eta = s.beta * eta
