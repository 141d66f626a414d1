"""The plain RNN: no gates, so each timestep rewrites the whole state.

a_h is a weighted sum, W·x + U·h_prev + b. A name with d before it is the loss's gradient.
"""

from ..activations import tanh
from ..messages import N_
from .cell import Array, Arrays, Cell, Value


def step(a_h: Array, h_prev: Array) -> Arrays:
    h = tanh(a_h)
    return (h,)


def step_back(dh: Array, h: Array) -> Arrays:
    da_h = dh * (1 - h**2)  # with U, this scales the gradient each time: it vanishes or explodes
    dh_prev = 0  # h_prev acts only through the sum, and the time loop adds that part
    return da_h, dh_prev


class RNN(Cell):
    title = N_("Plain RNN")
    step = step
    step_back = step_back
    values = (Value("h", "output", N_("hidden state"), N_("what the cell shows")),)
    pytorch_order = ("h", "h")
