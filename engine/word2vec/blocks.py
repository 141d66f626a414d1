"""Cutting a text into blocks, so that one matrix product scores many pairs at once.

A text is an array of word ids with BREAK between its sentences. A block is BLOCK centre words.
Its span is those words and a window more on each side, so no pair is lost at a block's edge.
"""

from functools import lru_cache
from math import ceil
from typing import NamedTuple

import numpy as np

from ..learning import Array

BREAK = -1
BLOCK = 8
GROUP = 8 * BLOCK  # centre words that share their negatives


class Stretch(NamedTuple):
    """The words of one update: `centres` of them, after a window of words that are only context."""

    words: Array  # a whole number of groups, and a window more at each end to fill the spans
    room: Array  # for each word of the groups, left x (window + 1) + right, counting neighbours
    centres: int
    window: int

    @property
    def grouped(self) -> Array:
        return self.words[self.window : -self.window]

    def pattern_rows(self, centres_only: bool) -> Array:
        """Each word's row in the tables of `Patterns`: B x BLOCK."""
        room = self.room.copy()
        if centres_only:
            room[: self.window] = room[self.window + self.centres :] = 0
        return room.reshape(-1, BLOCK) + np.arange(BLOCK) * (self.window + 1) ** 2


class Patterns(NamedTuple):
    """Weights for each place in a block, and each number of neighbours to the left and right."""

    band: Array  # of the neighbours, over the block's span
    mean: Array  # the same, summing to 1
    own: Array  # over the block: 1 at the centre itself, if it has a neighbour
    paired: Array  # 1 if it has a neighbour


def nearness(distance: Array, window: int) -> Array:
    """The weight of a neighbour: the chance that a window of random width would reach it."""
    distance = np.abs(distance)
    return np.where(distance > 0, np.maximum(window + 1 - distance, 0) / window, 0)


@lru_cache(maxsize=4)
def patterns(window: int) -> Patterns:
    place, left, right = np.indices((BLOCK, window + 1, window + 1)).reshape(3, -1, 1)
    distance = np.arange(-window, BLOCK + window) - place
    band = nearness(distance, window) * (-left <= distance) * (distance <= right)
    mean = band / np.maximum(band.sum(axis=1, keepdims=True), 1)
    own = (place == np.arange(BLOCK)) * (left + right > 0)
    return Patterns(*(table.astype(np.float32) for table in (band, mean, own, own.sum(axis=1))))


def cut(text: Array, kept: Array, centres: slice, window: int, size: int) -> list[Stretch]:
    """The `kept` words of text[centres], at most `size` in a stretch. The rest is only context."""
    breaks = text == BREAK
    places = (kept & ~breaks).nonzero()[0]
    edges = np.concatenate([[0], places.searchsorted(breaks.nonzero()[0]), [len(places)]])
    lengths, at = edges[1:] - edges[:-1], np.arange(len(places))  # sentences, and words
    left = np.minimum(at - edges[:-1].repeat(lengths), window)
    right = np.minimum(edges[1:].repeat(lengths) - at - 1, window)

    # The filling at both ends has no neighbours, so it counts for nothing.
    words, room = np.zeros((2, len(places) + 4 * window + GROUP), np.intp)
    words[2 * window :][: len(places)] = text[places]
    room[window:][: len(places)] = left * (window + 1) + right
    first, last = places.searchsorted([centres.start, centres.stop]).tolist()
    stretches = []
    for start in range(first, last, size):
        count = min(size, last - start)
        stop = start + ceil((count + 2 * window) / GROUP) * GROUP
        if room[start + window :][:count].any():
            stretches.append(
                Stretch(words[start : stop + 2 * window], room[start:stop], count, window)
            )
    return stretches


def spans(rows: Array, window: int) -> Array:
    """The span of each block of a stretch, as overlapping views: B x span x ..."""
    shape = (len(rows) - 2 * window) // BLOCK, BLOCK + 2 * window, *rows.shape[1:]
    return np.ndarray(shape, rows.dtype, rows, strides=(BLOCK * rows.strides[0], *rows.strides))


def join(dspans: Array) -> Array:
    """The backward step of `spans`: gradients add up where the spans overlap."""
    B, span, D = dspans.shape
    blocks = np.empty((B + span // BLOCK, BLOCK, D), dspans.dtype)
    blocks[:B], blocks[B:] = dspans[:, :BLOCK], 0
    for shift, at in enumerate(range(BLOCK, span, BLOCK), 1):
        part = dspans[:, at : at + BLOCK]
        blocks[shift : shift + B, : part.shape[1]] += part
    return blocks.reshape(-1, D)[: (B - 1) * BLOCK + span]
