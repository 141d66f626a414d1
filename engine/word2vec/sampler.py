"""Which words are drawn as negatives, and which are skipped for being too common."""

import numpy as np
from numpy.typing import ArrayLike

from ..learning import Array
from ..messages import GatelabError, _


class UnigramSampler:
    """Draws word ids in proportion to count ** power.

    A power below 1 gives rare words more than their share of the text. Draws are independent:
    forbidding repeats would change the proportions.
    """

    def __init__(self, counts: ArrayLike, power: float = 0.75) -> None:
        counts = np.asarray(counts, dtype=np.float64)
        if counts.ndim != 1 or not (0 < counts.sum() < np.inf and counts.min() >= 0):
            raise GatelabError(
                _("The sampler needs one count for each word, none negative and not all 0.")
            )
        weights = np.power(counts, power, out=np.zeros_like(counts), where=counts > 0)
        self.probabilities = weights / weights.sum()
        # Each word owns a stretch of [0, 1) as long as its probability.
        self._ends = np.cumsum(weights)
        self._ends /= self._ends[-1]
        # Searching is slow, so a table says who owns the start of each of many equal slots.
        slots = 2 ** (4 * len(counts)).bit_length()
        self._owners = self._owner(np.arange(slots) / slots).astype(np.int32)

    def draw(
        self, shape: int | tuple[int, ...], rng: np.random.Generator | int | None = None
    ) -> Array:
        """An array of word ids. `rng` is a generator or a seed."""
        points = np.random.default_rng(rng).random(shape)
        ids = self._owners.take((points * len(self._owners)).astype(np.intp))
        beyond = points >= self._ends.take(ids)
        ids[beyond] = self._owner(points[beyond])
        return ids

    def _owner(self, points: Array) -> Array:
        return self._ends.searchsorted(points, side="right")


def keep_probabilities(counts: Array, subsample: float) -> Array:
    """The chance that each word is trained on where it occurs, as in word2vec's C code."""
    if subsample == 0:
        return np.ones(len(counts))
    rarity = subsample * counts.sum() / np.maximum(counts, 1)
    return np.minimum(np.sqrt(rarity) + rarity, 1)
