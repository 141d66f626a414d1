"""An LSTM with coupled gates: it writes exactly as much as it forgets."""

from gatelab.engine import Cell, Value, sigmoid, tanh


def step(a_f, a_g, a_o, h_prev, c_prev):  # a = W·x + U·h_prev + b
    f = sigmoid(a_f)
    g = tanh(a_g)
    o = sigmoid(a_o)
    c = f * c_prev + (1 - f) * g
    h = o * tanh(c)
    return h, c, f, g, o


def step_back(dh, dc, c_prev, c, f, g, o):
    dc = dc + dh * o * (1 - tanh(c) ** 2)
    da_o = dh * tanh(c) * o * (1 - o)
    da_g = dc * (1 - f) * (1 - g**2)
    da_f = dc * (c_prev - g) * f * (1 - f)
    dc_prev = dc * f
    dh_prev = 0  # h_prev acts only through the sums, and gatelab adds that part
    return da_f, da_g, da_o, dh_prev, dc_prev


class Coupled(Cell):
    step = step
    step_back = step_back
    values = (
        Value("h", "output", "hidden state", "what the cell shows"),
        Value("c", "memory", "cell state", "the belt"),
        Value("f", "keep", "forget gate", "1 keeps, 0 replaces"),
        Value("g", "candidate", "candidate", "what it would write"),
        Value("o", "show", "output gate", "1 shows, 0 hides"),
    )
