"""SGD corrected by a table of each sample's last gradient"""
paper = "Defazio, Bach and Lacoste-Julien, SAGA: a fast incremental gradient method (2014)"
prox = True
hints = {"safe": lambda L, noise: 1 / (L + 2 * noise), "epochs": 4}

def start(s):
    s.past = s.table(s.w)

def step(s):
    mean = s.past.mean
    change = s.past.refresh(s.w, s.sample())  # new gradients less old
    s.g = change + mean + s.ridge(s.w)
    s.w = s.prox(s.w - s.alpha * s.g, s.alpha)
