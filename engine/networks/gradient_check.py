"""Backpropagation against central differences, which need nothing but the forward pass."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ..batches import Batch
from ..cells.forces import Force
from ..learning import Array
from .dense import Dropout
from .network import Network

NUDGE = 1e-5
TOLERANCE = 1e-6


class GradientCheck(NamedTuple):
    """Of one parameter."""

    name: str
    backpropagated: Array
    measured: Array

    @property
    def error(self) -> float:
        """The largest difference; relative to the gradient where that is larger than 1."""
        scale = max(1.0, float(np.abs(self.measured).max()))
        return float(np.abs(self.backpropagated - self.measured).max()) / scale

    @property
    def agrees(self) -> bool:
        return self.error < TOLERANCE


def check_gradients(
    network: Network,  # in float64: float32 is too coarse to see a nudge
    batch: Batch,
    forces: Sequence[Force] = (),
    most: int = 20,  # entries of each parameter
    dropout: Callable[[], Dropout] = Dropout,  # must blank the same values every time
) -> list[GradientCheck]:
    def loss_at(index: int, value: float) -> float:
        weights[index] = value
        done = network.forward(batch, forces, dropout())
        return network.loss(done)[0] + (network.penalty(done)[0] if network.penalised else 0)

    def slope(index: int) -> float:
        usual = weights[index]
        rise = loss_at(index, usual + NUDGE) - loss_at(index, usual - NUDGE)
        weights[index] = usual
        return rise / (2 * NUDGE)

    weights = network.weights
    network.learn_from(network.forward(batch, forces, dropout()))
    gradient, rng = whole_gradient(network), np.random.default_rng(0)
    checks = []
    for name, places in network.named(np.arange(network.size)).items():
        shuffled = rng.permutation(places.ravel())
        # Most of an embedding is unused by one batch, so the entries that matter go first.
        chosen = shuffled[np.argsort(gradient[shuffled] == 0, kind="stable")][:most]
        checks.append(GradientCheck(name, gradient[chosen], np.array([slope(k) for k in chosen])))
    return checks


def whole_gradient(network: Network) -> Array:
    """The latest gradient, laid out like the weights."""
    tables = []
    for table in network.tables:
        tables.append(np.zeros_like(table.W))
        tables[-1][table.rows] = table.dW
    return np.concatenate([network.gradient, *(table.ravel() for table in tables)])
