"""Writing a sequence: pick a symbol, feed it back in, and go on until END."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..batches import END
from ..cells.forces import Force
from ..learning import Array
from .network import Network
from .stack import States, Unrolled


def pick(logits: Array, temperature: float, rng: np.random.Generator) -> Array:
    """A symbol for each column of V x B: the likeliest at temperature 0, else drawn by lot."""
    if temperature > 0:
        # The largest of the logits plus Gumbel noise is an exact draw from their softmax.
        logits = logits + temperature * rng.gumbel(size=logits.shape)
    return logits.argmax(axis=0)


def decode(
    network: Network,
    states: States | None,
    previous: Array,  # B symbols
    most: int,
    temperature: float = 0.0,
    seed: int = 0,
    forces: Sequence[Force] = (),
    encoded: Unrolled | None = None,  # where there is an encoder, whose gates the forces are for
) -> list[Array]:
    """B written sequences of at most `most` symbols, without their END."""
    assert network.entry
    rng = np.random.default_rng(abs(seed))
    written, ended = [], np.zeros(len(previous), bool)
    for t in range(most):
        now = [replace(force, step=None) for force in forces if force.holds_at(t)]
        x = network.entry.forward(previous[None])
        unrolled = network.stack.forward(x, None, states, () if encoded else now)
        states = network.stack.finals(unrolled)
        features, _attention = network.read_out(unrolled.outputs(), encoded, now)
        previous = pick(network.head.forward(features[0]), temperature, rng)
        ended |= previous == END
        written.append(np.where(ended, END, previous))
        if ended.all():
            break
    return [row[row != END] for row in np.stack(written, axis=1)]
