"""The GRU, in PyTorch's variant: the reset gate scales U_n·h after the product, not h before it."""

from numpy import add, multiply, tanh

from ..learning import Array
from .activations import ONE, sigmoid_slope, tanh_slope, to_sigmoid
from .cell import Cell, Overrule
from .trace import Values


class GRU(Cell):
    # The candidate has two sums, since r stands between them: n from x, and m from h.
    sums = ("r", "z", "n", "m")
    sigmoids = ("r", "z")
    gates = ("r", "z", "n")
    states = ("h",)

    @staticmethod
    def step(W: Array, s: Values, overrule: Overrule) -> None:
        W.dot(s.joined, s.sums)  # W·x + U·h + b, for all four sums at once
        r = to_sigmoid(tanh(s.r, s.r))  # r = σ(W_r·x + U_r·h + b_r)
        z = to_sigmoid(tanh(s.z, s.z))  # z = σ(W_z·x + U_z·h + b_z)
        overrule()
        n = tanh(s.n + r * s.m, s.n)  # n = tanh(W_n·x + b_n + r × (U_m·h + b_m))
        overrule()
        add(n, z * (s.h_prev - n), s.h)  # h = z × h_prev + (1 − z) × n
        overrule()

    @staticmethod
    def slopes(s: Values) -> None:
        multiply(ONE - s.z, tanh_slope(s.n), s.dn)
        multiply(s.h_prev - s.n, sigmoid_slope(s.z), s.dz)
        multiply(s.m, sigmoid_slope(s.r), s.dr)

    @staticmethod
    def step_back(s: Values) -> None:
        s.dh_prev += s.dh * s.z
        s.dn *= s.dh
        multiply(s.dn, s.r, s.dm)
        s.dz *= s.dh
        s.dr *= s.dn

    def clear_unused(self, W: Array) -> None:
        H, D = self.hidden, self.inputs
        W[2 * H : 3 * H, D + 1 :] = 0  # n does not read h
        W[3 * H :, :D] = 0  # m does not read x

    def named(self, W: Array) -> dict[str, Array]:
        return {name: part for name, part in super().named(W).items() if name not in ("U_n", "W_m")}
