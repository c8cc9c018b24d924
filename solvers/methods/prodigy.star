"""Adam that estimates its own step, from the distance travelled; step multiplies it"""
paper = "Mishchenko and Defazio, Prodigy: an expeditiously adaptive parameter-free learner (2024)"
family, rank, cost = "adaptive steps", 70, "b"
options = {
    "beta1": option(0.9, "smoothing of the gradient", least = 0, below = 1),
    "beta2": option(0.999, "smoothing of the squared gradient", least = 0, below = 1),
}
hints = {"guess": 1, "keep": True}

def start(s):
    s.first, s.d, s.r = s.w, 1e-6, 0
    s.m, s.v, s.total = 0 * s.w, 0 * s.w, 0 * s.w

# As optax's contrib.prodigy. d estimates the distance to a solution from below.
def step(s):
    s.g = s.grad(s.w, s.sample())
    gamma = s.alpha * s.d * sqrt(1 - pow(s.beta2, s.k)) / (1 - pow(s.beta1, s.k))
    s.log("step_size", gamma)
    s.m = s.beta1 * s.m + (1 - s.beta1) * s.d * s.g
    s.v = s.beta2 * s.v + (1 - s.beta2) * s.d * s.d * s.g * s.g
    s.r = sqrt(s.beta2) * s.r + gamma * s.d * dot(s.g, s.first - s.w)
    s.total = sqrt(s.beta2) * s.total + gamma * s.d * s.g
    s.d = max(s.d, s.r / (sum(abs(s.total)) or 1))
    s.w = s.w - gamma * s.m / (sqrt(s.v) + s.d * 1e-8)
