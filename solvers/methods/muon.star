"""momentum, made orthogonal in each layer; biases take Adam"""
paper = "Jordan and others, Muon: an optimizer for hidden layers in neural networks (2024)"
family, rank, cost = "momentum", 30, "b"
options = {"beta": option(0.95, "smoothing of the gradient", least = 0, below = 1)}
hints = {"guess": 0.01}

def start(s):
    s.m, s.v = s.layers(0 * s.w), s.layers(0 * s.w)

# As optax's contrib.muon, on matrices of inputs × units.
def step(s):
    s.g = s.grad(s.w, s.sample())
    direction = s.layers(s.g)
    for i, g in enumerate(direction):
        if len(g.shape) == 2:
            direction[i] = orthogonal(nesterov(s, i, g, s.beta))
        else:
            s.v[i] = 0.999 * s.v[i] + 0.001 * g * g
            direction[i] = nesterov(s, i, g, 0.9) / (sqrt(s.v[i] / (1 - pow(0.999, s.k))) + 1e-8)
    s.w = s.w - s.alpha * s.join(direction)

# Layer i's momentum one step ahead, corrected for its start at 0.
def nesterov(s, i, g, beta):
    s.m[i] = beta * s.m[i] + (1 - beta) * g
    return beta * s.m[i] / (1 - pow(beta, s.k + 1)) + (1 - beta) * g / (1 - pow(beta, s.k))

# Five Newton-Schulz steps X ← B·X take the singular values near to 1. Each B needs
# only the small matrix A = X·Xᵀ, so X itself is multiplied once, by their product Q.
# A tall X is treated as its transpose would be.
def orthogonal(M):
    inputs, units = M.shape
    X, tall = M / (norm(M) + 1e-8), inputs > units
    A = matmul(X.T, X) if tall else matmul(X, X.T)
    I = eye(min(inputs, units))
    for k in range(5):
        B = 3.4445 * I - 4.7750 * A + 2.0315 * matmul(A, A)
        Q = matmul(B, Q) if k else B
        if k < 4:
            A = matmul(B, matmul(A, B))
    return matmul(X, Q) if tall else sqrt(units / inputs) * matmul(Q, X)
