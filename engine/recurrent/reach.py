"""How far back the gradient reaches, and what clipping does when it explodes on the way."""

import math
from typing import NamedTuple

import numpy as np

from ..learning import Array
from ..networks.shapes import Reader
from .learner import RecurrentLearner

ROWS = 16
SMALLEST, LARGEST = 1e-300, 1e300  # just inside float64


def gradient_by_distance(learner: RecurrentLearner, snapshot: Array | None = None) -> Array:
    """The size of the loss's gradient for the input 0, 1, 2... steps before the last, relative
    to the last one's. It is worked out in float64, since float32 ends near 1e-38.
    """
    network = learner.network_at(snapshot, np.float64)
    assert isinstance(network, Reader)
    rows = learner.sample_rows(min(ROWS, learner.settings.batch))
    with np.errstate(all="ignore"):
        done = network.forward(learner.task.scored.batch(rows))
        dx = network.back_to_input(done, network.loss(done)[1])
        assert dx is not None
        sizes = np.abs(dx[::-1]).mean(axis=(1, 2))
        relative = sizes / max(sizes[0], SMALLEST)
    return np.nan_to_num(relative, nan=LARGEST).clip(SMALLEST, LARGEST)


def amplify(learner: RecurrentLearner, factor: float) -> RecurrentLearner:
    """Multiply the weights U, through which the gradient goes back once at every step."""
    for cell in learner.network.stack.cells().values():
        cell.W[:, -cell.hidden :] *= factor
    return learner


class Descent(NamedTuple):
    losses: list[float]
    norms: list[float]  # of the gradient, before clipping


def descend(learner: RecurrentLearner) -> Descent:
    """Train and note every step. It ends early only where a number overflows."""
    descent = Descent([], [])
    with np.errstate(all="ignore"):
        for step in range(learner.steps):
            if not math.isfinite(loss := learner.train_step(step)):
                break
            descent.losses.append(loss)
            descent.norms.append(learner.gradient_norm)
    return descent
