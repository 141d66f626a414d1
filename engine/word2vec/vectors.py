"""Trained word vectors, and the questions that can be put to them."""

from collections.abc import Sequence
from difflib import get_close_matches
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..data.tokens import fold
from ..jupyter import Displayed
from ..learning import Array
from ..messages import GatelabError, _, listing, shorten

EMPTY = np.zeros(0)
SPELLINGS_TRIED = 50_000  # the commonest words


class Match(NamedTuple):
    word: str
    similarity: float


class Vectors(Displayed):
    """One vector for each word, commonest word first. Similarity is the cosine of two vectors.

    Vectors from a file come without `outputs` and `counts`, so those are empty.
    """

    shown_by = "show_vectors"

    def __init__(
        self, words: Sequence[str], inputs: Array, outputs: Array = EMPTY, counts: Array = EMPTY
    ) -> None:
        self.words, self.inputs, self.outputs, self.counts = words, inputs, outputs, counts
        self._ids = dict(zip(words, range(len(words))))

    def __len__(self) -> int:
        return len(self.words)

    def __contains__(self, word: str) -> bool:
        return self._spelling(word) in self._ids

    def __getitem__(self, word: str) -> Array:
        return self.inputs[self.index(word)]

    @property
    def has_repeats(self) -> bool:
        return len(self._ids) < len(self.words)

    @cached_property
    def unit(self) -> Array:
        """The input vectors, each scaled to length 1."""
        return unit(self.inputs)

    def index(self, word: str) -> int:
        """A word's row, or an error that offers near spellings."""
        if word in self:
            return self._ids[self._spelling(word)]
        if near := self.near_spellings(word):
            raise GatelabError(
                _(
                    "“{word}” is not in the vocabulary. Near spellings: {near}.",
                    word=shorten(word),
                    near=listing(near),
                )
            )
        raise GatelabError(
            _(
                "“{word}” is not in the vocabulary. Try a word that is common in the text.",
                word=shorten(word),
            )
        )

    def near_spellings(self, word: str) -> list[str]:
        word = self._spelling(word)
        letters = set(word)
        # Comparing spellings is slow, so words with mostly other letters are set aside first.
        likely = [
            other
            for other in self.words[:SPELLINGS_TRIED]
            if abs(len(other) - len(word)) <= 2 and len(letters.difference(other)) <= 1
        ]
        return get_close_matches(word, likely, n=5, cutoff=0.5)

    def similarity(self, first: str, second: str) -> float:
        return float(unit(self[first]) @ unit(self[second]))

    def most_similar(
        self, positive: str | Sequence[str], negative: str | Sequence[str] = (), topn: int = 10
    ) -> list[Match]:
        """The words nearest to the `positive` words minus the `negative`, leaving those out."""
        added, taken = self._indices(positive), self._indices(negative)
        direction = unit(self.inputs[added]).sum(axis=0) - unit(self.inputs[taken]).sum(axis=0)
        return self._ranked(self._cosines(direction), added + taken, topn)

    def analogy(self, a: str, b: str, c: str, topn: int = 10) -> list[Match]:
        """`a` is to `b` as `c` is to what? The three given words are left out of the answers."""
        return self.most_similar([b, c], [a], topn)

    def likely_neighbours(self, word: str, topn: int = 10) -> list[Match]:
        """The words whose output vectors point most like this word's input vector.

        These tend to stand beside the word, while `most_similar` words tend to stand in for it.
        """
        if not self.outputs.size:
            raise GatelabError(_("Vectors from a file come without their output vectors."))
        return self._ranked(unit(self.outputs) @ unit(self[word]), [self.index(word)], topn)

    def along(self, start: str, end: str) -> Array:
        """Where every word lies on the axis from one word to another, with 0 halfway."""
        return self._cosines(unit(self[end]) - unit(self[start]))

    def _cosines(self, direction: Array) -> Array:
        return self.inputs @ unit(direction) / self._lengths

    @cached_property
    def _lengths(self) -> Array:
        return np.maximum(np.sqrt(np.vecdot(self.inputs, self.inputs)), 1e-30)

    def _spelling(self, word: str) -> str:
        return word if word in self._ids else fold(word).strip()

    def _indices(self, words: str | Sequence[str]) -> list[int]:
        return [self.index(word) for word in ([words] if isinstance(words, str) else words)]

    def _ranked(self, similarities: Array, left_out: list[int], topn: int) -> list[Match]:
        wanted = min(max(topn, 1) + len(left_out), len(self))
        # Sorting all the words would be slow, so those that cannot be among the best go first.
        best = np.flatnonzero(~(similarities < np.partition(similarities, -wanted)[-wanted]))
        best = best[np.argsort(-similarities[best], kind="stable")]
        best = best[~np.isin(best, left_out)][: max(topn, 0)]
        return [Match(self.words[row], float(similarities[row])) for row in best.tolist()]


def unit(vectors: Array) -> Array:
    """Vectors scaled to length 1. A zero vector stays zero."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-30)
