"""Nesterov's acceleration for stochastic gradients"""
paper = "Ghadimi and Lan, Accelerated gradient methods for nonconvex nonlinear and stochastic programming (2016)"
family, rank, cost = "momentum", 20, "b"
prox = True

# The paper's steps have Lα ≤ 1/2. A larger one that works means that L is pessimistic.
def convex_gain(s):
    return min(s.L * s.alpha, 0.5) / 2 if s.L else 0

# Noise adds up under a step that grows for ever. A gain that was given is taken as it is.
def last_growth(s):
    return 0 if hasattr(s, "gain") or s.batch == s.n else ceil(10 * s.n / s.batch)

options = {
    "until": option(last_growth, "the iteration at which the long step stops growing; 0 is never; auto is 10 epochs", least = 0, whole = True),
    "gain": option(convex_gain, "the long step is gain·k·α; 0 takes the nonconvex rule; auto is Lα/2 where L is known, else 0", least = 0, rounded = True),
}

def start(s):
    s.x = s.w  # takes long steps, while w takes short ones

def step(s):
    a = 2 / (s.k + 1)
    middle = (1 - a) * s.w + a * s.x
    s.g = s.grad(middle, s.sample())
    long = s.gain * min(s.k, s.until or s.k) * s.alpha if s.gain else (1 + a / 4) * s.alpha
    s.x = s.prox(s.x - long * s.g, long)
    s.w = s.prox(middle - s.alpha * s.g, s.alpha)
