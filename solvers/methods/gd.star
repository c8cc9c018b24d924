"""batch (proximal) gradient descent"""
paper = "Cauchy, Méthode générale pour la résolution des systèmes d'équations simultanées (1847)"
prox = True
options = {"batch": None}
hints = {"safe": lambda L, noise: 1 / L}

def step(s):
    s.g = s.grad(s.w)
    s.w = s.prox(s.w - s.alpha * s.g, s.alpha)
