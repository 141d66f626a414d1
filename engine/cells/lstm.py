"""The LSTM: a belt, c, runs through time, and three gates decide what it drops, takes and shows.

Each a is a weighted sum, W·x + U·h_prev + b. A name with d before it is the loss's gradient.
"""

from ..activations import sigmoid, tanh
from ..messages import N_
from .cell import Array, Arrays, Cell, Value


def step(a_f: Array, a_i: Array, a_g: Array, a_o: Array, h_prev: Array, c_prev: Array) -> Arrays:
    f = sigmoid(a_f)
    i = sigmoid(a_i)
    g = tanh(a_g)
    o = sigmoid(a_o)
    c = f * c_prev + i * g
    h = o * tanh(c)
    return h, c, f, i, g, o


def step_back(
    dh: Array, dc: Array, c_prev: Array, c: Array, f: Array, i: Array, g: Array, o: Array
) -> Arrays:
    dc = dc + dh * o * (1 - tanh(c) ** 2)  # what came along the belt, and what joins through h
    da_o = dh * tanh(c) * o * (1 - o)
    da_g = dc * i * (1 - g**2)
    da_i = dc * g * i * (1 - i)
    da_f = dc * c_prev * f * (1 - f)
    dc_prev = dc * f  # along the belt only f shrinks the gradient: the LSTM's point
    dh_prev = 0  # h_prev acts only through the sums, and the time loop adds that part
    return da_f, da_i, da_g, da_o, dh_prev, dc_prev


class LSTM(Cell):
    step = step
    step_back = step_back
    values = (
        Value("h", "output", N_("hidden state"), N_("what the cell shows")),
        Value("c", "memory", N_("cell state"), N_("the belt")),
        Value("f", "keep", N_("forget gate"), N_("1 keeps, 0 erases")),
        Value("i", "write", N_("input gate"), N_("1 writes, 0 ignores")),
        Value("g", "candidate", N_("candidate"), N_("what it would write")),
        Value("o", "show", N_("output gate"), N_("1 shows, 0 hides")),
    )
    pytorch_order = ("ifgo", "ifgo")
