"""What every cell shares: its weights, and the arrays that it hands to the time loop."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import numpy as np

from ..compiler import Array, Function
from ..messages import N_, GatelabError, _, listing
from .description import Description
from .forces import Force, Forces
from .trace import Trace
from .values import Value

__all__ = ["Array", "Arrays", "Cell", "Value"]

Arrays = tuple[Array | float, ...]
UNCOMPILED = N_("The compiler cannot take {cell}, so it trains in plain NumPy, more slowly.")


class Cell:
    """One matrix W serves every timestep. It holds W, b and U side by side, for each sum."""

    title: ClassVar[str]  # on screen; by default its class's name
    step: ClassVar[Function]
    step_back: ClassVar[Function | None] = None  # without one, central differences stand in
    values: ClassVar[tuple[Value, ...]] = ()  # in the order that `step` returns them, states first
    absent: ClassVar[tuple[str, ...]] = ()  # weights that its equations do not have
    pytorch_order: ClassVar[tuple[str, ...]] = ()  # of the sums that read x, and that read h
    about: ClassVar[Description]

    def __init_subclass__(cls) -> None:
        cls.title = vars(cls).get("title", cls.__name__)
        cls.pytorch_order = vars(cls).get("pytorch_order", ())  # a subclass is another cell
        if callable(getattr(cls, "step", None)):
            cls.about = Description(cls.step, cls.step_back, cls.values, cls.absent)

    def __init__(self, inputs: int, hidden: int, seed: int | None = 0, dtype: Any = np.float32):
        """With `seed=None` the weights are left for the caller to fill."""
        if min(inputs, hidden) < 1 or np.dtype(dtype).kind != "f":
            raise GatelabError(_("A cell needs at least one input and one unit, and a float type."))
        self.inputs, self.hidden, self.is_compiled = inputs, hidden, False
        self.truncate: int | None = None  # the most timesteps that a gradient goes back
        self.W = np.zeros((len(self.about.sums) * hidden, inputs + 1 + hidden), dtype)
        self.dW = np.zeros_like(self.W)
        self._places = self._name_weights()
        if seed is not None:
            self.W[:] = np.random.default_rng(seed).uniform(-1, 1, self.W.shape) / hidden**0.5
            self._clear_absent(self.W)

    def compile(self) -> None:
        """Use the compiled time loop from now on. It is for float32, and rounds a little apart."""
        self.is_compiled = self.W.dtype == np.float32
        try:
            self.backward(self.forward(np.zeros((1, self.inputs))))  # the first call compiles
        except Exception:  # Numba raises many kinds. A fault in the cell itself comes back later
            self.about.compiled_loops, self.about.compiler_failed = self.about.plain_loops, True
            warnings.warn(_(UNCOMPILED, cell=self.title), stacklevel=2)

    def forward(
        self,
        x: Array,  # T x D x B, or T x D for one sequence
        lengths: Any = None,
        start: Sequence[Array] | None = None,  # H x B for each state; zeros by default
        forces: Sequence[Force] = (),
    ) -> Trace:
        """Run the sequence. Padding follows a sequence's end, so it cannot reach its results."""
        x = self._checked_input(x)
        self._check_start_and_forces(x, start, forces)
        return self.unroll(x, _checked_lengths(x, lengths), start, forces)

    def unroll(
        self, x: Array, lengths: Array | None, start: Any, forces: Sequence[Force] = ()
    ) -> Trace:
        """`forward`, for arrays that are known to fit."""
        (T, D, B), about = x.shape, self.about
        joined = np.empty((T, self.W.shape[1], B), self.W.dtype)
        joined[:, :D], joined[:, D] = x, 1
        values = np.empty((T + 1, len(self.values), self.hidden, B), self.W.dtype)
        values[0, : len(about.states)] = 0 if start is None else start
        held = Forces(forces, about.values, about.feeding) if forces else None
        self._loops(held)[0](self.W, joined, values, held)
        return Trace(joined, values, about.places, lengths, held)

    def backward(
        self,
        trace: Trace,
        dh: Array | None = None,  # the loss's gradient for each timestep's h, T x H x B
        d_final: Sequence[Array] = (),  # and for the final states, H x B each
        dx: bool = True,
        penalty: Mapping[str, Array] | None = None,  # and for gates in `about.plain_gates`
    ) -> Trace:
        """Backpropagation through time. Fills `self.dW`, and adds the gradients to the trace."""
        (T, _rows, B), H, about = trace.joined.shape, self.hidden, self.about
        d = np.zeros((T + 1, len(about.states), H, B), self.W.dtype)
        if dh is not None:
            d[1:, 0] = _checked_gradient(dh, trace)
        for k, gradient in enumerate(d_final):
            trace.add_at_final(d[1:, k], gradient)
        da = np.empty((T, len(about.sums), H, B), self.W.dtype)
        d_penalty = self._through_sigmoids(trace, penalty, da) if penalty else da[:0]
        values = self._with_sums(trace) if about.reads_sums_back else trace.values
        U_T = self.W[:, -H:].T.copy()
        self.dW.fill(0)
        loop = self._loops(trace.forces)[1]
        loop(U_T, trace.joined, values, d, da, self.dW, d_penalty, self.truncate or T, trace.forces)
        self._clear_absent(self.dW)

        trace.gradients = {f"da_{name}": da[:, k] for k, name in enumerate(about.sums)}
        for k, name in enumerate(about.states):
            trace.gradients |= {f"d{name}": d[1:, k], f"d{name}_prev": d[:-1, k]}
        if dx:
            trace.gradients["dx"] = self.W[:, : self.inputs].T @ da.reshape(T, -1, B)
        return trace

    def sums_of(self, trace: Trace) -> Array:
        """T x sums x H x B. A trace does not keep them, so they are worked out again."""
        T, H, B = trace.h.shape
        a = (self.W @ trace.joined).reshape(T, -1, H, B)
        if trace.forces:
            for t in range(T):
                trace.forces.set_sums(t, a[t])
        return a

    def named(self, W: Array) -> dict[str, Array]:
        """The parts of W, or of its gradient, under the names that the equations use."""
        return {name: W[place] for name, place in self._places.items() if name not in self.absent}

    def _name_weights(self) -> dict[str, Any]:
        D, H = self.inputs, self.hidden
        return {
            f"{letter}_{name}": (slice(k * H, (k + 1) * H), columns)
            for k, name in enumerate(self.about.sums)
            for letter, columns in (("W", slice(D)), ("U", slice(D + 1, None)), ("b", D))
        }

    def _clear_absent(self, W: Array) -> None:
        for name in self.absent:
            W[self._places[name]] = 0

    def _loops(self, forces: Forces | None) -> tuple[Function, Function]:
        is_quick = self.is_compiled and forces is None
        return self.about.compiled_loops if is_quick else self.about.plain_loops

    def _with_sums(self, trace: Trace) -> Array:
        """The trace's values, and after them each timestep's sums. The start has no sums."""
        a = np.insert(self.sums_of(trace), 0, 0, axis=0)
        return np.concatenate([trace.values, a], axis=1)

    def _through_sigmoids(self, trace: Trace, penalty: Mapping[str, Array], like: Array) -> Array:
        """A gradient for some gates, as one for their sums."""
        d_penalty = np.zeros_like(like)
        for name, gradient in penalty.items():
            gate = getattr(trace, name)
            d_penalty[:, self.about.sums.index(name)] = gradient * gate * (1 - gate)
        return d_penalty

    def _checked_input(self, x: Array) -> Array:
        x = np.asarray(x)
        if x.ndim not in (2, 3) or x.shape[1] != self.inputs or x.size == 0:
            raise GatelabError(
                _(
                    "The input has shape {shape}. It must be timesteps x {inputs} features, "
                    "or timesteps x {inputs} features x batch.",
                    shape=x.shape,
                    inputs=self.inputs,
                )
            )
        return x if x.ndim == 3 else x[:, :, None]

    def _check_start_and_forces(self, x: Array, start: Any, forces: Sequence[Force]) -> None:
        about = self.about
        if start is not None and np.shape(start) != (len(about.states), self.hidden, x.shape[2]):
            raise GatelabError(_("start must hold one array of units x batch for each state."))
        if any(force.gate not in about.forceable for force in forces):
            raise GatelabError(
                _("Only these can be forced: {gates}.", gates=listing(about.forceable))
            )


def _checked_lengths(x: Array, lengths: Any) -> Array | None:
    if lengths is None:
        return None
    if np.shape(lengths) != x.shape[2:] or not 1 <= np.min(lengths) <= np.max(lengths) <= len(x):
        raise GatelabError(
            _("lengths must hold a number from 1 to {most} for each sequence.", most=len(x))
        )
    return np.asarray(lengths, int)


def _checked_gradient(dh: Array, trace: Trace) -> Array:
    dh = dh[:, :, None] if dh.ndim == 2 else dh  # one sequence, as in `forward`
    if dh.shape != trace.h.shape:
        raise GatelabError(
            _("dh has shape {got}, but h has {want}.", got=dh.shape, want=trace.h.shape)
        )
    return dh
