"""fashion.py FOLDER: a plain PyTorch script that trains c3x32,p2,c3x64,p2,128 on Fashion-MNIST, until it gets 90%."""
import gzip
import sys

import torch
from torch import nn

folder = sys.argv[1]


def read(name, header):
    with gzip.open(f"{folder}/{name}-ubyte.gz") as f:
        return torch.frombuffer(bytearray(f.read()), dtype=torch.uint8, offset=header)


def load(part):
    return read(f"{part}-images-idx3", 16).reshape(-1, 1, 28, 28) / 255, read(f"{part}-labels-idx1", 8).long()


torch.manual_seed(0)
(X, y), (X_test, y_test) = load("train"), load("t10k")
model = nn.Sequential(
    nn.Conv2d(1, 32, 3, padding="same"), nn.ReLU(), nn.MaxPool2d(2),
    nn.Conv2d(32, 64, 3, padding="same"), nn.ReLU(), nn.MaxPool2d(2),
    nn.Flatten(), nn.Linear(64 * 7 * 7, 128), nn.ReLU(), nn.Linear(128, 10),
)
optimizer = torch.optim.Adam(model.parameters())
for epoch in range(1, 11):
    for rows in torch.randperm(len(y)).split(64):
        optimizer.zero_grad()
        nn.functional.cross_entropy(model(X[rows]), y[rows]).backward()
        optimizer.step()
    with torch.no_grad():
        guesses = torch.cat([model(x).argmax(1) for x in X_test.split(256)])
    accuracy = (guesses == y_test).sum().item() / len(y_test)
    print(f"after epoch {epoch}, its accuracy on the test images is {accuracy:.1%}", flush=True)
    if accuracy >= 0.9:
        break
