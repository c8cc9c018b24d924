"""stochastic gradient descent with a fixed step"""
paper = "Robbins and Monro, A stochastic approximation method (1951)"
prox = True

def step(s):
    s.g = s.grad(s.w, s.sample())
    s.w = s.prox(s.w - s.alpha * s.g, s.alpha)
