"""The backward pass on one input: the loss's gradient for every state and sum on the way."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ..batches import END
from ..cells.forces import Force
from ..cells.nudging import slope_of_h
from ..cells.values import HIDDEN
from ..learning import Array
from ..messages import GatelabError, _, listing, shorten
from ..networks.network import Network
from ..tasks.base import SequenceTask
from .reading import LayerTrace, check_forces, checked_input, layers_of, single

NOT_ASKED = -1


@dataclass(frozen=True)
class LayerGradients:
    """One layer and direction: `dh`, the memory's (`dc` in an LSTM), and each sum's `da_…`.

    Each is timesteps x units, in input order. The states' are whole: all that the loss feels.
    """

    values: LayerTrace = field(repr=False)
    loss: float
    layers: list["LayerGradients"] = field(repr=False)  # all the network's, a decoder's last

    def __getattr__(self, name: str) -> Array:
        if name == "values" or name not in self.values.trace.gradients:
            raise AttributeError(name)
        is_belt = name == f"d{self.values.cell.about.belt}"
        return self.on_belt if is_belt else getattr(self.values, name)

    @cached_property
    def on_belt(self) -> Array:
        """The whole gradient for the state that rides the belt."""
        if self.values.cell.about.belt == HIDDEN:
            return self.values.dh
        slope = slope_of_h(self.values.cell, self.values.trace)
        return self.along_belt + self.values.dh * self.values.in_input_order(slope)

    @cached_property
    def along_belt(self) -> Array:
        """The part of it that came back along the belt, from the timestep after."""
        about, trace = self.values.cell.about, self.values.trace
        if about.belt != HIDDEN:
            return getattr(self.values, f"d{about.belt}")
        along = np.zeros_like(trace.dh)
        if keep := about.with_role("keep"):
            along[:-1] = (trace.dh * getattr(trace, keep))[1:]
            along[self._last_before_cuts()] = 0
        return self.values.in_input_order(along)

    @property
    def cuts(self) -> list[int]:
        """Where truncation stops the gradient: after each of these timesteps, counted from 1."""
        after = self._last_before_cuts() + 1
        return (after if self.values.direction == "forward" else len(self.dh) - after).tolist()

    def _last_before_cuts(self) -> Array:
        T = len(self.values.h)
        every = self.values.cell.truncate or T
        return np.arange(T - every, 0, -every) - 1

    @property
    def joined(self) -> Array:
        """The rest, which joined the belt through h or through the sums."""
        return self.on_belt - self.along_belt

    def shares(self, weights: str) -> Array:
        """What each timestep adds to the gradient of W_…, U_… or b_…, which is their sum."""
        letter, _low, name = weights.partition("_")
        da = getattr(self.values, f"da_{name}")
        if letter == "b":
            return da
        return da[:, :, None] * (self.values.x if letter == "W" else self.values.h_prev)[:, None]


def backpropagate(
    task: SequenceTask,
    network: Network,
    given: str | Array,
    target: Any,
    forces: Sequence[Force] = (),
) -> LayerGradients:
    """The first layer's gradients, of the loss on this one input and without any gate penalty."""
    x = checked_input(task, given)
    y = _wanted(task, x, target)
    check_forces(forces, network, len(y if task.shape == "generate" else x))
    done = network.forward(single(x, y), forces)
    loss, d_outputs = network.loss(done)
    network.backward(done, d_outputs)
    layers: list[LayerGradients] = []
    layers += [LayerGradients(layer, loss, layers) for layer in layers_of(network, done)]
    return layers[0]


def _wanted(task: SequenceTask, x: Array, target: Any) -> Array:
    """The right answer, as the loss takes it."""
    if not task.labels:
        return _number(task, x, target)
    if task.blueprint.writes:
        if isinstance(target, str):
            target = target.split() if task.output_separator else list(target)
        return np.array([*(_label(task, symbol) for symbol in np.ravel(target).tolist()), END])
    if task.shape == "last" or target is None:
        return np.array(_label(task, target))
    # One answer alone is asked for at the last timestep.
    is_several = isinstance(target, list | tuple) or np.ndim(target)
    each = list(target) if is_several else [None] * (len(x) - 1) + [target]
    if len(each) != len(x):
        raise GatelabError(
            _("Give one target, or one for each of the {count} timesteps.", count=len(x))
        )
    return np.array([NOT_ASKED if _is_blank(one) else _label(task, one) for one in each])


def _is_blank(target: Any) -> bool:
    return target is None or (np.isscalar(target) and target == NOT_ASKED)


def _label(task: SequenceTask, target: Any) -> int:
    if isinstance(target, str) and target in task.labels:
        return task.labels.index(target)
    if isinstance(target, int | np.integer) and 0 <= target < len(task.labels):
        return int(target)
    raise GatelabError(
        _(
            "The target “{target}” is none of the model's answers: {labels}.",
            target=shorten(str(target)),
            labels=listing(task.labels, most=20),
        )
    )


def _number(task: SequenceTask, x: Array, target: Any) -> Array:
    """From the user's units to the network's."""
    try:
        number = float(target)
    except (TypeError, ValueError):
        number = math.nan
    if not math.isfinite(number):
        raise GatelabError(_("The target must be a number."))
    zero, one = task.number(0.0, x), task.number(1.0, x)
    return np.array((number - zero) / (one - zero))
