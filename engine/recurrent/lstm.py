"""The LSTM: a belt, c, runs through time, and three gates decide what it drops, takes and shows."""

from numpy import add, multiply, tanh

from ..learning import Array
from .activations import sigmoid_slope, tanh_slope, to_sigmoid
from .cell import Cell, Overrule
from .trace import Values


class LSTM(Cell):
    sums = gates = ("f", "i", "g", "o")
    sigmoids = ("f", "i", "o")
    states = ("h", "c")
    scratch = ("tanh_c", "dh_by_dc")

    @staticmethod
    def step(W: Array, s: Values, overrule: Overrule) -> None:
        tanh(W.dot(s.joined, s.sums), s.sums)  # W·x + U·h + b and a tanh, for all four at once
        f = to_sigmoid(s.f)  # f = σ(W_f·x + U_f·h + b_f)
        i = to_sigmoid(s.i)  # i = σ(W_i·x + U_i·h + b_i)
        g = s.g  # g = tanh(W_g·x + U_g·h + b_g)
        o = to_sigmoid(s.o)  # o = σ(W_o·x + U_o·h + b_o)
        overrule()
        c = add(f * s.c_prev, i * g, s.c)  # c = f × c_prev + i × g
        multiply(o, tanh(c, s.tanh_c), s.h)  # h = o × tanh(c)
        overrule()

    @staticmethod
    def slopes(s: Values) -> None:
        multiply(s.o, tanh_slope(s.tanh_c), s.dh_by_dc)
        multiply(s.tanh_c, sigmoid_slope(s.o), s.do)
        multiply(s.i, tanh_slope(s.g), s.dg)
        multiply(s.g, sigmoid_slope(s.i), s.di)
        multiply(s.c_prev, sigmoid_slope(s.f), s.df)

    @staticmethod
    def step_back(s: Values) -> None:
        s.dc += s.dh * s.dh_by_dc
        s.do *= s.dh
        s.dg *= s.dc
        s.di *= s.dc
        s.df *= s.dc
        s.dc_prev += s.dc * s.f  # along the belt only f shrinks the gradient: the LSTM's point
