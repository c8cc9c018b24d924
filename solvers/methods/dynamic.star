"""SGD whose batch grows, geometrically or by the norm test"""
paper = "Byrd, Chin, Nocedal and Wu, Sample size selection in optimization methods for machine learning (2012)"
prox = True

# Noise that falls faster than the gap can is wasted work.
def useful_growth(s):
    return round(1000 * (1 + min(max(s.alpha * (s.c or 0), 0.002), 0.05))) / 1000

options = {
    "rule": option("geometric", "how the batch grows", words = ["geometric", "norm"]),
    "growth": option(useful_growth, "the geometric rule's factor for each iteration; auto follows the rate αc", least = 1),
    "chi": option(0.9, "the noise that the norm test allows, as a share of the gradient", above = 0),
}
hints = {"safe": lambda L, noise: 1 / L}

def start(s):
    s.size = max(2, s.batch)

def step(s):
    if s.rule == "geometric":
        s.size = ceil(min(s.n, s.batch * pow(s.growth, s.k - 1)))
        s.g = s.grad(s.w, s.sample(s.size))
    else:
        s.g, variance = mean_and_variance(s, s.sample(s.size))
    w = s.prox(s.w - s.alpha * s.g, s.alpha)
    if s.rule == "norm":
        allowed = pow(s.chi * norm(w - s.w) / s.alpha, 2)
        if variance > s.size * allowed:
            s.size = ceil(variance / allowed) if variance < s.n * allowed else s.n
    s.w = w

# The mean of the rows' gradients, and the trace of their sample covariance.
def mean_and_variance(s, batch):
    b, total, squares = len(batch), 0 * s.w, 0
    for j in range(b):
        g = s.grad(s.w, batch[j:j + 1])
        total, squares = total + g, squares + dot(g, g)
    return total / b, (squares - dot(total, total) / b) / max(b - 1, 1)
