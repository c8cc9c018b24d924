"""momentum, made orthogonal in each layer; biases take Adam"""
paper = "Jordan and others, Muon: an optimizer for hidden layers in neural networks (2024)"
family, rank, cost = "momentum", 30, "b"
options = {"beta": option(0.95, "smoothing of the gradient", least = 0, below = 1)}
hints = {"guess": 0.01}

def start(s):
    s.move, s.m, s.v = 0 * s.w, 0 * s.w, 0 * s.w

# As optax's contrib.muon, on matrices of inputs × units.
def step(s):
    s.g = s.grad(s.w, s.sample())
    s.move = s.beta * s.move + (1 - s.beta) * s.g
    s.m = 0.9 * s.m + 0.1 * s.g
    s.v = 0.999 * s.v + 0.001 * s.g * s.g
    muon = nesterov(s, s.move, s.beta)
    adam = nesterov(s, s.m, 0.9) / (sqrt(s.v / (1 - pow(0.999, s.k))) + 1e-8)
    layers = zip(s.layers(muon), s.layers(adam))
    direction = [orthogonal(M) if len(M.shape) == 2 else a for M, a in layers]
    s.w = s.w - s.alpha * s.join(direction)

# The momentum one step ahead, corrected for its start at 0.
def nesterov(s, m, beta):
    return beta * m / (1 - pow(beta, s.k + 1)) + (1 - beta) * s.g / (1 - pow(beta, s.k))

# Five Newton-Schulz steps X ← B·X take the singular values near to 1. Each B needs
# only the small matrix A = X·Xᵀ, so X itself is multiplied once, by their product Q.
def orthogonal(M):
    inputs, units = M.shape
    X = (M.T if inputs > units else M) / (norm(M) + 1e-8)
    A = matmul(X, X.T)
    I = eye(min(inputs, units))
    Q = I
    for _ in range(5):
        B = 3.4445 * I - 4.7750 * A + 2.0315 * matmul(A, A)
        Q, A = matmul(B, Q), matmul(B, matmul(A, B))
    X = matmul(Q, X)
    return X.T if inputs > units else sqrt(units / inputs) * X
