"""A minimal GRU: one gate and a candidate, and both look at the input alone.

It has no step_back, so gatelab works out the derivatives by central differences.
"""

from gatelab.engine import Cell, Value, sigmoid, tanh


def step(a_z, a_n, h_prev):  # a = W·x + b
    z = sigmoid(a_z)
    n = tanh(a_n)
    h = z * h_prev + (1 - z) * n
    return h, z, n


class MinimalGRU(Cell):
    step = step
    values = (
        Value("h", "output", "hidden state", "what the cell shows"),
        Value("z", "keep", "update gate", "1 keeps, 0 replaces"),
        Value("n", "candidate", "candidate", "what it would write"),
    )
    absent = ("U_z", "U_n")
