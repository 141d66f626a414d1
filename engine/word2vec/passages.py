"""Holding out passages from all over a text, so that none of them recurs in training.

Where a passage ends, and whether it is held out, follows from a hash of its words alone. So all
the copies of a repeated line or paragraph are cut alike, and leave the training text together.
"""

import numpy as np

from ..learning import Array
from .word_ids import BREAK, count_words, tidy

PASSAGE = 16  # words, on average, in a long line
HELD_OUT_SHARE, MAX_HELD_OUT = 0.1, 8000


def hold_out(text: Array, size: int) -> tuple[Array, Array]:
    """The text to train on, and one copy of each held-out passage. `size` is the vocabulary's."""
    starts, lengths, hashes = _passages(text)
    counts = np.append(count_words(text, size), len(text))  # the last is for BREAK
    _hashes, first, kinds, copies = np.unique(hashes, True, True, True)  # in an order of no meaning

    wanted, words = min(HELD_OUT_SHARE * len(text), MAX_HELD_OUT), copies * lengths[first]
    rarest = np.minimum.reduceat(counts.astype(np.int32)[text], starts)[first]
    # A scrap of a line says little, and one refrain must not take up the whole share.
    fit = (lengths[first] >= min(5, np.median(lengths))) & (words <= wanted / 2) & (rarest > copies)
    chosen = fit & (np.cumsum(words * fit) <= wanted)

    # A passage stays in if one of its words would otherwise never be trained.
    untrained = np.append(count_words(text[chosen[kinds].repeat(lengths)], size), 0) == counts
    chosen &= ~np.logical_or.reduceat(untrained[text], starts)[first]

    rest = np.where(chosen[kinds].repeat(lengths), BREAK, text)
    held_out = [np.append(text[starts[k] :][: lengths[k]], BREAK) for k in first[chosen]]
    return tidy(rest), tidy(np.concatenate([[BREAK], *held_out]).astype(np.int32))


def _passages(text: Array) -> tuple[Array, Array, Array]:
    """Each one's start, length and hash. It ends with its line, or after certain three words."""
    words = text.view(np.uint32)
    ends = text == BREAK
    is_cut = _hash(words[:-4], words[1:-3], words[2:-2]) % PASSAGE == 0
    ends[2:-2] |= is_cut & ~(ends[:-4] | ends[1:-3] | ends[3:-1] | ends[4:])
    stops = np.flatnonzero(ends) + 1
    starts = np.append(0, stops[:-1])
    before = np.roll(words, 1)
    before[starts] = 0
    pairs = _hash(before, words) * (text != BREAK)
    return starts, stops - starts, np.add.reduceat(pairs, starts, dtype=np.uint32)


def _hash(*columns: Array) -> Array:
    mixed = np.ones(len(columns[0]), np.uint32)
    for column in columns:
        mixed += column
        mixed *= np.uint32(2654435761)  # Knuth's multiplier: 2³² over the golden ratio
        mixed ^= mixed >> 15
    return mixed
