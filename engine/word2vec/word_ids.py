"""From a text to word ids: counting, dropping rare words and shuffling."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable
from itertools import count

import numpy as np

from ..data.tokens import tokenize
from ..learning import Array
from ..messages import GatelabError, _

BREAK = -1
# A line, or as much of a very long one as is sensible to hold as a list of words.
PIECE = re.compile(r"(.{1,100000}\S{0,1000})(\n|\Z)?")


def number_words(texts: Iterable[str], tokens: str) -> tuple[list[str], Array]:
    """The distinct words, and the texts as their ids with a BREAK after each line."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    ids = array("i")
    for text in texts:
        for piece in PIECE.finditer(text):
            ids.fromlist(list(map(numbers.__getitem__, tokenize(piece[1], tokens))))
            if piece[2] is not None:
                ids.append(BREAK)
    return list(numbers), np.frombuffer(ids, np.intc)


def count_words(text: Array, size: int) -> Array:
    counts = np.zeros(size + 1, np.int64)
    np.add.at(counts, text, 1)  # BREAK lands in the spare last place
    return counts[:-1]


def commonest_first(counts: Array, min_count: int) -> tuple[Array, Array]:
    """The ids of the words that are kept, and of those that are too rare."""
    if len(counts) < 2:
        raise GatelabError(_("The text needs at least two different words. Use a longer one."))
    order = np.argsort(-counts, kind="stable")
    size = np.count_nonzero(counts >= min_count)
    if size < 2:
        raise GatelabError(
            _(
                "Fewer than two words occur {min_count:,} times: the highest count is {highest:,}. "
                "Lower the minimum count (min_count) to {second:,}, or use a longer text.",
                min_count=min_count,
                highest=counts[order[0]],
                second=counts[order[1]],
            )
        )
    return order[:size], order[size:]


def renumber(text: Array, kept: Array, size: int) -> Array:
    """The text with only the `kept` words, numbered in that order."""
    dropped = BREAK - 1
    numbers = np.full(size + 1, dropped, np.int32)
    numbers[kept], numbers[BREAK] = np.arange(len(kept)), BREAK
    text = numbers[text]
    return text[text != dropped]


def tidy(text: Array) -> Array:
    """Only the sentences that hold a pair of words, each with one BREAK after it."""
    word = np.concatenate([[False], text != BREAK, [False, False]])
    paired = word[1:-1] & (word[:-2] | word[2:])
    paired[1:] |= paired[:-1].copy()  # the BREAK after a sentence
    return np.append(text, np.int32(BREAK))[paired]


def shuffle(text: Array, rng: np.random.Generator) -> Array:
    """The sentences in random order, so that training does not end on the last chapter alone."""
    ends = np.flatnonzero(text == BREAK) + 1
    order = rng.permutation(len(ends))
    lengths = np.diff(ends, prepend=0)[order]
    places = (ends[order] - lengths.cumsum()).astype(np.int32).repeat(lengths)
    places += np.arange(len(text), dtype=np.int32)
    return text[places]
