"""Two classes by the sigmoid loss, a smooth count of the mistakes; it is not convex"""

def start(p):
    if p.classes != 2:
        fail("the sigmoid loss needs data with two classes")
    return zeros(p.features + 1)

def loss(w, X, y, p):
    margin = (2 * y - 1) * (matmul(X, w[:-1]) + w[-1])
    return (1 - tanh(margin / 2)) / 2
