"""Two wells in one weight; the start lies above the shallow one"""
options = {"tilt": option(0.25, "how much higher the shallow well lies", least = 0, most = 0.9)}
least = 0  # at -1; the other well, at 1, has the value tilt

def start(p):
    return vector([1.6])

def loss(w, p):
    x = w[0]
    return pow(x * x - 1, 2) + p.tilt * (2 + 3 * x - pow(x, 3)) / 4
