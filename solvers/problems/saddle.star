"""A saddle between two basins; the start lies on the ridge that leads to it, and only noise leaves that"""
least = 0  # at (0, 1) and (0, -1); the saddle at (0, 0) has the value 1/4

def start(p):
    return vector([1.5, 0])

def loss(w, p):
    x, y = w
    return x * x / 2 + pow(y * y - 1, 2) / 4
