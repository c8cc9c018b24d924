"""SGD with heavy-ball or Nesterov momentum"""
paper = "Polyak, Some methods of speeding up the convergence of iteration methods (1964)"
family, rank, cost = "momentum", 10, "b"
options = {
    "beta": option(0.9, "the share of the velocity that is kept", least = 0, below = 1),
    "nesterov": option(False, "look ahead along the velocity"),
}

def start(s):
    s.v = 0 * s.w

# As torch.optim.SGD.
def step(s):
    s.g = s.grad(s.w, s.sample())
    s.v = s.beta * s.v + s.g
    if s.nesterov:
        s.w = s.w - s.alpha * (s.g + s.beta * s.v)
    else:
        s.w = s.w - s.alpha * s.v
