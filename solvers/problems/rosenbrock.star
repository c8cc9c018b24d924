"""Rosenbrock's curved valley, whose floor is easy to find and slow to follow"""
paper = "Rosenbrock, An automatic method for finding the greatest or least value of a function (1960)"
options = {
    "steepness": option(100.0, "how much steeper the walls are than the floor", above = 0),
    "size": option(2, "the number of weights", least = 2, most = 1e6, whole = True),
}
least = 0  # where every weight is 1

def start(p):
    return vector([1 if i % 2 else -1.2 for i in range(p.size)])

def loss(w, p):
    x, y = w[:-1], w[1:]
    return sum(pow(1 - x, 2) + p.steepness * pow(y - x * x, 2))
