"""The plain RNN: no gates, so each step rewrites the whole state."""

from numpy import tanh

from ..learning import Array
from .activations import tanh_slope
from .cell import Cell, Overrule
from .trace import Values


class RNN(Cell):
    sums = ("a",)
    states = ("h",)

    @staticmethod
    def step(W: Array, s: Values, overrule: Overrule) -> None:
        a = W.dot(s.joined, s.a)  # a = W_a·x + U_a·h + b_a
        tanh(a, s.h)  # h = tanh(a)
        overrule()

    @staticmethod
    def slopes(s: Values) -> None:
        s.da[:] = tanh_slope(s.h)

    @staticmethod
    def step_back(s: Values) -> None:
        s.da *= s.dh  # with U, this scales the gradient at every step: it vanishes or explodes
