"""Beale's function: a flat valley between steep corners"""
paper = "Beale, On an iterative method for finding a local minimum of a function of more than one variable (1958)"
least = 0  # at (3, 0.5)

def start(p):
    return vector([1, 1])

def loss(w, p):
    x, y = w
    return pow(1.5 - x + x * y, 2) + pow(2.25 - x + x * y * y, 2) + pow(2.625 - x + x * y * y * y, 2)
