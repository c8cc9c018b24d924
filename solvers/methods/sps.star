"""SGD with Polyak's step, for losses whose least value is 0; step is its cap"""
paper = "Loizou, Vaswani, Laradji and Lacoste-Julien, Stochastic Polyak step-size for SGD (2021)"
family, rank, cost = "adaptive steps", 50, "b"

# As optax's polyak_sgd.
def step(s):
    f, s.g = s.loss_and_grad(s.w, s.sample())
    squared = dot(s.g, s.g)
    if squared > 0:
        gamma = min(s.alpha, f / squared)
        s.w = s.w - gamma * s.g
        s.log("step_size", gamma)
