"""The score for each length of input: where a fixed-size state runs out of room."""

import numpy as np

from ..networks.network import Network
from .learner import RecurrentLearner


def score_by_length(learner: RecurrentLearner, network: Network, rows: int) -> dict[int, float]:
    """From at most so many held-out rows."""
    lengths = learner.task.scored.x.lengths
    totals = np.zeros((2, lengths.max() + 1))  # points, and answers
    for chunk, done in learner.passes(network, learner.sample_rows(rows)):
        for total, counts in zip(totals, learner.task.score(done.outputs, done.batch)):
            np.add.at(total, lengths[chunk], counts)
    points, answers = totals.tolist()
    return {length: points[length] / count for length, count in enumerate(answers) if count}
