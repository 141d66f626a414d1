"""Cutting passages out of a running text, to hold out or to validate on."""

import re

import numpy as np

from ..learning import Array

SHORTEST_PASSAGE = 100  # characters
MOST_PASSAGES = 50
ECHO = 50  # characters in a row that two texts are unlikely to share unless one copies the other
STRIDE = 8  # between the places in the training text where an echo is looked for
WORD = re.compile(r"\S{1,20}\s*|\s+")


def cut_passages(text: str, size: int) -> tuple[str, str]:
    """What remains of a text, and about `size` characters taken evenly from all over it."""
    count = min(max(size // SHORTEST_PASSAGE, 1), MOST_PASSAGES)
    length, cuts = size // count, [0]
    for number in range(count):
        start = (2 * number + 1) * len(text) // (2 * count) - length // 2
        cuts += [_break_near(text, place, length // 2) for place in (start, start + length)]
    pieces = [text[start:stop] for start, stop in zip(cuts, [*cuts[1:], None])]
    return "".join(pieces[::2]), "".join(pieces[1::2])


def without_echoes(text: str, train: str) -> str:
    """A text without the stretches that `train` has too, however their lines are broken."""
    own, known = _fingerprints(text, 1), np.sort(_fingerprints(train, STRIDE))
    echoes = known.searchsorted(own, "left") < known.searchsorted(own, "right")  # np.isin is slower
    if not echoes.any():
        return text
    # An echo may begin or end up to a stride from where it was seen.
    covered = np.convolve(echoes, np.ones(ECHO + 2 * STRIDE, bool))[STRIDE:]
    return "".join(word[0] for word in WORD.finditer(text) if not covered[word.start()])


def _fingerprints(text: str, stride: int) -> Array:
    flat, starts = text.replace("\n", " "), range(0, len(text) - ECHO + 1, stride)
    return np.fromiter((hash(flat[k : k + ECHO]) for k in starts), np.int64)


def _break_near(text: str, place: int, reach: int) -> int:
    """The start of a line or else of a word, if there is one within reach before a place."""
    for mark in "\n ":
        if (found := text.rfind(mark, place - reach, place)) >= 0:
            return found + 1
    return place
