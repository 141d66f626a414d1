"""Questions to ask of a trained network: what its units follow, and what moved its answer."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..activations import softmax
from ..batches import Batch
from ..cells.forces import Force
from ..learning import Array
from ..networks.network import Network
from ..networks.shapes import Reader
from .learner import RecurrentLearner
from .reading import NO_LABELS, single

MOST_AT_ONCE = 1_000_000  # units x timesteps x sentences in one pass
RANKED_STEPS = 1000  # of held-out sequences, behind each correlation


class Following(NamedTuple):
    """How one unit's state follows the task's signal: state ≈ slope × signal + offset."""

    unit: int
    correlation: float
    slope: float
    offset: float


def rank_units(learner: RecurrentLearner, network: Network) -> list[Following]:
    """The first layer's units, best first, measured over held-out rows."""
    states, signals = [], []
    for batch in learner.sample(max(8, RANKED_STEPS // learner.task.scored.x.longest)):
        trace = network.forward(batch).unrolled.traces[0][0]
        T, _, B = trace.h.shape
        real = np.arange(T)[:, None] < (np.full(B, T) if batch.lengths is None else batch.lengths)
        states.append(getattr(trace, network.cell.about.belt).transpose(0, 2, 1)[real])
        signals.append(learner.task.signal(batch.x)[real])
    state, signal = np.concatenate(states, dtype=float), np.concatenate(signals, dtype=float)
    covariance = (signal - signal.mean()) @ state / len(signal)
    correlation = covariance / (state.std(axis=0) * signal.std() + 1e-12)
    slope = covariance / (signal.var() + 1e-12)
    offset = state.mean(axis=0) - slope * signal.mean()
    order = np.argsort(-np.abs(correlation), kind="stable")
    return [Following(int(k) + 1, correlation[k], slope[k], offset[k]) for k in order]


def mistakes(learner: RecurrentLearner, network: Network) -> Array:
    """The held-out rows that the network gets wrong."""
    wrong = []
    for rows, done in learner.passes(network, np.arange(len(learner.task.scored))):
        points, answers = learner.task.score(done.outputs, done.batch)
        wrong.append(rows[points < answers])
    return np.sort(np.concatenate(wrong))


def answers_so_far(network: Reader, x: Array, forces: Sequence[Force] = ()) -> Array:
    """T x V: the answer if the input had ended at each step.

    Where a backward direction has to read each beginning again, forces are left out.
    """
    if network.settings.bidirectional and network.plan.shape == "last":
        # Its backward direction starts anew from each ending, so each beginning is a sequence.
        beginnings = np.repeat(x[..., None], len(x), axis=-1)
        outputs = network.forward(Batch(beginnings, np.arange(1, len(x) + 1), NO_LABELS)).outputs
    else:
        h = network.forward(single(x), forces).unrolled.outputs()
        outputs = network.head.forward(h)[..., 0].T
    return (outputs if network.plan.numeric else softmax(outputs)).T


def influence(
    network: Reader, x: Array, step: int, label: int, forces: Sequence[Force], places: Sequence[int]
) -> Array:
    """How much the word at each place raises a label's log-odds at `step`, all counted from 0.

    The word is swapped for every other one in turn, and compared with their average. A gradient
    would not do: a saturated gate has none, however much its input mattered.
    """
    words = np.arange(network.plan.inputs)
    swaps = [(place, word) for place in places for word in words[words != x[place]]]
    sentences = np.repeat(x[:, None], len(swaps) + 1, axis=1)  # the last stays as it is
    for k, (place, word) in enumerate(swaps):
        sentences[place, k] = word
    batches = 1 + sentences.size * network.stack.width // MOST_AT_ONCE
    outputs = [
        network.forward(Batch(part, None, NO_LABELS), forces).outputs[step]
        for part in np.array_split(sentences, min(batches, len(swaps)), axis=1)
    ]
    logits = np.concatenate(outputs, axis=1)
    odds = logits[label] - np.logaddexp.reduce(np.delete(logits, label, axis=0), axis=0)
    return odds[-1] - odds[:-1].reshape(len(places), -1).mean(axis=1)
