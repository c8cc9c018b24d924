"""Adam with averaging in place of momentum and of a schedule"""
paper = "Defazio and others, The road less scheduled (2024)"
family, rank, cost = "adaptive steps", 80, "b"
options = {
    "beta1": option(0.9, "how near the average the gradient is taken", least = 0, most = 1),
    "beta2": option(0.999, "smoothing of the squared gradient", least = 0, below = 1),
}
hints = {"guess": 0.01}

def start(s):
    s.z, s.report, s.v = s.w, s.w, 0 * s.w
    s.peak, s.weights = 0, 0

# As optax's contrib.schedule_free_adamw. The paper's y is w, and its x is report.
def step(s):
    s.g = s.grad(s.w, s.sample())
    s.v = s.beta2 * s.v + (1 - s.beta2) * s.g * s.g
    s.z = s.z - s.alpha * s.g / (sqrt(s.v / (1 - pow(s.beta2, s.k))) + 1e-8)
    s.peak = max(s.peak, s.alpha)
    s.weights += s.peak * s.peak
    share = s.peak * s.peak / (s.weights or 1)
    s.report = (1 - share) * s.report + share * s.z
    s.w = (1 - s.beta1) * s.z + s.beta1 * s.report
