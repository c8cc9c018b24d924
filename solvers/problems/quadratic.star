"""A noisy bowl, with curvatures from 1/condition to 1"""
options = {
    "condition": option(10.0, "the greatest curvature over the least", least = 1),
    "size": option(2, "the number of weights", least = 1, most = 1e4, whole = True),
}
hints = {"noise": 1}
least = 0  # at 0

def start(p):
    return 2 * ones(p.size)

def loss(w, p):
    curvatures = pow(p.condition, -vector(range(p.size)) / max(p.size - 1, 1))
    return dot(curvatures, w * w) / 2
