"""Regression that shrugs off outliers, by Cauchy's loss; it is not convex"""
options = {"scale": option(1.0, "the error from which a row counts as an outlier", above = 0)}
hints = {"scale_target": True}

def start(p):
    return zeros(p.features + 1)

def loss(w, X, y, p):
    r = (matmul(X, w[:-1]) + w[-1] - y) / p.scale
    return log(1 + r * r)
