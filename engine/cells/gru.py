"""The GRU: one state, which the update gate z blends with a candidate.

Each a is a weighted sum, W·x + U·h_prev + b. A name with d before it is the loss's gradient.
This is PyTorch's variant: the reset gate r scales U·h_prev after the product, not h_prev before it.
"""

from ..activations import sigmoid, tanh
from ..messages import N_
from .cell import Array, Arrays, Cell, Value


def step(a_r: Array, a_z: Array, a_n: Array, a_m: Array, h_prev: Array) -> Arrays:
    r = sigmoid(a_r)
    z = sigmoid(a_z)
    m = a_m  # the candidate's sum has two parts: a_n from x, and a_m from h_prev
    n = tanh(a_n + r * m)
    h = z * h_prev + (1 - z) * n
    return h, r, z, m, n


def step_back(dh: Array, h_prev: Array, r: Array, z: Array, m: Array, n: Array) -> Arrays:
    da_n = dh * (1 - z) * (1 - n**2)
    da_m = da_n * r
    da_z = dh * (h_prev - n) * z * (1 - z)
    da_r = da_n * m * r * (1 - r)
    dh_prev = dh * z  # the time loop adds what goes back through the sums
    return da_r, da_z, da_n, da_m, dh_prev


class GRU(Cell):
    step = step
    step_back = step_back
    values = (
        Value("h", "output", N_("hidden state"), N_("what the cell shows")),
        Value("r", "reset", N_("reset gate"), N_("1 uses the past, 0 ignores it")),
        Value("z", "keep", N_("update gate"), N_("1 keeps, 0 replaces")),
        Value("m"),
        Value("n", "candidate", N_("candidate"), N_("what it would write")),
    )
    absent = ("U_n", "W_m")
    pytorch_order = ("rzn", "rzm")
