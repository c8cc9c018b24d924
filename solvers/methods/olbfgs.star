"""stochastic quasi-Newton, with both gradients of a pair on one batch"""
paper = "Schraudolph, Yu and Günter, A stochastic quasi-Newton method for online convex optimization (2007)"
options = {"memory": option(10, "curvature pairs kept", least = 1, most = 1000, whole = True)}
hints = {"guess": 0.03, "evals": lambda s: 2 * s.batch, "vectors": lambda s: 2 * s.memory}

def start(s):
    s.pairs = []  # (a move, the gradient's change y, their product), oldest first
    s.curvature = 0  # the running mean of ‖y‖/‖move‖

def step(s):
    batch = s.sample()
    s.g = s.grad(s.w, batch)
    if s.curvature > 0:
        move = two_loops(-s.alpha * s.g, s.pairs, 1 / s.curvature)
    else:
        move = -s.alpha * s.g * 1e-3 / (1 + norm(s.g))  # feels out the scale
    s.w = s.w + move
    y = s.grad(s.w, batch) - s.g
    learn(s, move, y)

# H·q, for the inverse Hessian H that the pairs make of scale·I.
def two_loops(q, pairs, scale):
    weights = []
    for move, y, product in reversed(pairs):
        weights.append(dot(move, q) / product)
        q = q - weights[-1] * y
    q = scale * q
    for move, y, product in pairs:
        q = q + (weights.pop() - dot(y, q) / product) * move
    return q

# A small batch can show almost no curvature, and H would then blow up. So y gains a
# multiple of the move, until the pair shows a share of the curvature seen lately.
def learn(s, move, y):
    length = norm(move)
    if length <= 1e-140:
        return
    ratio = norm(y) / length
    s.curvature += (ratio - s.curvature) / min(s.k, 200)
    seen = dot(move, y) / (length * length)
    least = min(0.1, 1 / s.batch) * max(s.curvature, ratio)
    y = y + max(0, least - seen) * move
    product = dot(move, y)
    if seen >= 0 and product > 1e-10 * length * norm(y) and min(product, dot(y, y)) > 1e-290:
        s.pairs = (s.pairs + [(move, y, product)])[-s.memory:]
