"""Local derivatives by central differences, for a cell that has no `step_back` and to check one."""

from collections.abc import Iterable

import numpy as np

from ..compiler import Array, Function

NUDGE = 1e-5


def numerical_step_back(step: Function, given: dict[str, Array], d: Iterable[Array]) -> Array:
    """The loss's gradient for each of `given`, from `d`, its gradient for each new state.

    Units do not mix within a step, so all of them are nudged at once. The nudged copies lie along
    a first axis: up for each of `given` in turn, then down for each.
    """
    count = len(given)
    nudges = NUDGE * np.concatenate([np.eye(count), -np.eye(count)])[:, :, None, None]
    results = step(**{name: given[name] + nudges[:, k] for k, name in enumerate(given)})
    loss = sum(gradient * state for gradient, state in zip(d, results))
    return np.subtract(*np.split(loss, 2)) / (2 * NUDGE)
