"""each layer's gradient over the damped second moments of its inputs and of its δ"""
paper = "Martens and Grosse, Optimizing neural networks with Kronecker-factored approximate curvature (2015)"
family, rank, cost = "curvature", 16, "b"
options = {
    "damping": option(0.01, "what is added to the curvature", above = 0),
    "beta": option(0.95, "smoothing of the second moments", least = 0, below = 1),
    "every": option(20, "iterations between inversions", least = 1, whole = True),
    "widest": option(1024, "a moment that is wider than this keeps only its diagonal", least = 0, whole = True),
}
hints = {"guess": 0.03}

def start(s):
    s.moments, s.inverses = {}, {}

# The block-diagonal form, with the batch's own δ. A bias is one more input, always 1.
# A convolution has no such factors: it follows its plain gradient, at the cost of a second pass.
def step(s):
    batch = s.sample()
    factors = s.factors(s.w, batch)
    gradient = []
    for A, D in factors:
        gradient += [matmul(D.T, A).T / len(A), mean(D, axis = 0)]
    biased = len(s.layers(s.w)[-1].shape) == 1
    gradient = gradient if biased else gradient[::2]
    first = len(s.layers(s.w)) - len(gradient)
    s.g = s.grad(s.w, batch) if first else s.join(gradient) + s.ridge(s.w)

    parts = s.layers(s.g)
    direction, parts = parts[:first], parts[first:]
    for i, (A, D) in enumerate(factors):
        if biased:
            A = concatenate([A, ones((len(A), 1))], axis = 1)
            U = precondition(s, i, A, D, concatenate([parts[2 * i], parts[2 * i + 1][None, :]]))
            direction += [U[:-1], U[-1]]
        else:
            direction += [precondition(s, i, A, D, parts[i])]
    s.w = s.w - s.alpha * s.join(direction)

def precondition(s, i, A, D, G):
    old = min(1 - 1 / s.k, s.beta)
    AA, DD = s.moments.get(i, (0, 0))
    AA, DD = old * AA + (1 - old) * moment(s, A), old * DD + (1 - old) * moment(s, D)
    s.moments[i] = AA, DD
    if s.k <= 3 or s.k % s.every == 0:
        share = sqrt(size(AA) / size(DD))  # the paper's π, which shares out the damping
        s.inverses[i] = inverse(AA, sqrt(s.damping) * share), inverse(DD, sqrt(s.damping) / share)
    return times(s.inverses[i][1], times(s.inverses[i][0], G).T).T

# A diagonal matrix is kept as a vector.
def moment(s, M):
    return mean(M * M, axis = 0) if M.shape[1] > s.widest else matmul(M.T, M) / len(M)

def size(M):
    return mean(M if len(M.shape) == 1 else diag(M)) + 1e-12

def inverse(M, damping):
    damping += 1e-12 * size(M)  # or rounding would lose it
    return 1 / (M + damping) if len(M.shape) == 1 else solve(M + damping * eye(len(M)), eye(len(M)))

def times(M, G):
    return M[:, None] * G if len(M.shape) == 1 else matmul(M, G)
