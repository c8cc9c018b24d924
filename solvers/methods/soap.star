"""Adam in the eigenvectors of Shampoo's two factors; biases take plain Adam"""
paper = "Vyas and others, SOAP: improving and stabilizing Shampoo using Adam (2024)"
family, rank, cost = "curvature", 14, "b"
options = {
    "beta1": option(0.95, "smoothing of the gradient", least = 0, below = 1),
    "beta2": option(0.95, "smoothing of the squared gradient, and of the factors", least = 0, below = 1),
    "every": option(10, "iterations between updates of the eigenvectors", least = 1, whole = True),
    "widest": option(1024, "a side of a layer that is wider than this is not rotated", least = 0, whole = True),
}
hints = {"guess": 0.003}

def start(s):
    s.M, s.V = s.layers(0 * s.w), s.layers(0 * s.w)

def step(s):
    s.g = s.grad(s.w, s.sample())
    direction = s.layers(s.g)
    if s.k == 1:
        s.sides = [(new_side(s, G), new_side(s, G.T)) for G in direction]
    for i, G in enumerate(direction):
        L, R = s.sides[i]
        s.M[i] = s.beta1 * s.M[i] + (1 - s.beta1) * G
        G_turned, M_turned = turn(L, G, R), turn(L, s.M[i], R)
        s.V[i] = s.beta2 * s.V[i] + (1 - s.beta2) * G_turned * G_turned
        N = M_turned / (1 - pow(s.beta1, s.k)) / (sqrt(s.V[i] / (1 - pow(s.beta2, s.k))) + 1e-8)
        direction[i] = turn_back(L, N, R)
        learn(s, L, G)
        learn(s, R, G.T)
    s.w = s.w - s.alpha * s.join(direction)

def turn(L, X, R):
    X = matmul(L["Qt"], X) if L else X
    return matmul(X, R["Q"]) if R else X

def turn_back(L, X, R):
    X = matmul(L["Q"], X) if L else X
    return matmul(X, R["Qt"]) if R else X

# A factor's eigenvectors Q are followed by steps of the power method.
# The first Q is one such step from the identity, where the paper has eigh.
def new_side(s, G):
    if len(G.shape) == 2 and len(G) <= s.widest:
        Q, _ = qr(matmul(G, G.T))
        return {"factor": 0 * Q, "Q": Q, "Qt": Q.T}

def learn(s, side, G):
    if side:
        side["factor"] = s.beta2 * side["factor"] + (1 - s.beta2) * matmul(G, G.T)
        if s.k % s.every == 0:
            side["Q"], _ = qr(matmul(side["factor"], side["Q"]))
            side["Qt"] = side["Q"].T
