"""An LSTM whose gates also look at the cell state, each through a weight p of its own."""

from gatelab.engine import LSTM, Cell, sigmoid, tanh


def step(a_f, a_i, a_g, a_o, a_pf, a_pi, a_po, h_prev, c_prev):
    f = sigmoid(a_f + a_pf * c_prev)
    i = sigmoid(a_i + a_pi * c_prev)
    g = tanh(a_g)
    c = f * c_prev + i * g
    o = sigmoid(a_o + a_po * c)
    h = o * tanh(c)
    return h, c, f, i, g, o


def step_back(dh, dc, a_pf, a_pi, a_po, c_prev, c, f, i, g, o):
    da_o = dh * tanh(c) * o * (1 - o)
    dc = dc + dh * o * (1 - tanh(c) ** 2) + da_o * a_po
    da_g = dc * i * (1 - g**2)
    da_i = dc * g * i * (1 - i)
    da_f = dc * c_prev * f * (1 - f)
    dc_prev = dc * f + da_f * a_pf + da_i * a_pi
    return da_f, da_i, da_g, da_o, da_f * c_prev, da_i * c_prev, da_o * c, 0, dc_prev


class Peephole(Cell):
    step = step
    step_back = step_back
    values = LSTM.values
    # A sum with neither W nor U is its bias alone: one learnt number for each unit.
    absent = ("W_pf", "U_pf", "W_pi", "U_pi", "W_po", "U_po")
