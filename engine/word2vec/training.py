"""word2vec, word by word. The compiler turns these very functions into machine code.

Each word has an input vector, its row of W_in, and an output vector, its row of W_out.
The `spare` arrays are only room for results: read past them.
"""

from typing import Any

import numpy as np

from ..learning import Array
from ..rows import descend, dot_rows, join, sum_rows
from .loss import NO, YES, question
from .word_ids import BREAK

SHARING = 10  # the most true words in one update: more would overshoot
RUNAWAY = 10_000  # a score that only a diverged run reaches, well before its weights overflow
SPARE = (5, 512)  # enough for the largest dim, window and negatives that the settings allow


def train(
    W_in: Array,
    W_out: Array,
    text: Array,
    reaches: Array,
    drawn: Array,
    cbow: bool,
    rate: float,
    spare: Array,
    spare_ids: Array,
) -> tuple[float, int]:
    """Slide a window along the text, and learn at each word. Returns the loss and the pairs.

    The random numbers are given. `reaches` says how far the window reaches at each place. `drawn`
    has a row of random words for each place and K rows more: the next K rows are the negatives.
    """
    K, worth = len(drawn) - len(text), 1 / drawn.shape[1]
    loss, pairs = 0.0, 0
    for at in range(len(text)):
        start, stop = window(text, at, reaches[at])
        centre = text[at : at + 1]
        neighbours = join(text[start:at], text[at + 1 : stop], spare_ids[0])
        if len(neighbours) == 0:
            continue
        # In CBOW the neighbours guess the centre word. In skip-gram it guesses each of them.
        inputs, guessed = (neighbours, centre) if cbow else (centre, neighbours)
        negatives = drawn[at : at + K].ravel()
        for first in range(0, len(guessed), SHARING):
            true_words = guessed[first : first + SHARING]
            words = join(true_words, negatives, spare_ids[1])
            loss += update(W_in, W_out, inputs, words, len(true_words), worth, rate, spare)
        pairs += len(guessed)
    return loss, pairs


def spares(dtype: Any) -> tuple[Array, Array]:
    """Room for numbers of this type, and for word ids."""
    return np.empty(SPARE, dtype), np.empty(SPARE, np.int32)


def window(text: Array, at: int, reach: int) -> tuple[int, int]:
    """Where the window around a word starts and stops. It stays inside the word's sentence."""
    first = last = at
    while first > at - reach and text[first - 1] != BREAK:
        first -= 1
    while last < at + reach and text[last + 1] != BREAK:
        last += 1
    return first, last + 1


def update(
    W_in: Array,
    W_out: Array,
    inputs: Array,  # the words whose mean input vector is h
    words: Array,  # the true words, then the negatives that they share
    true_count: int,
    worth: float,  # how much a negative counts for each true word other than itself
    rate: float,
    spare: Array,
) -> float:
    """Pull the true words towards h, and push the negatives away. Returns the loss before."""
    shares, dscores = spare[0, : len(inputs)], spare[1, : len(words)]
    shares[:] = 1 / len(inputs)
    h = sum_rows(W_in, inputs, shares, spare[2])
    scores = dot_rows(W_out, words, h, spare[3])

    total = 0.0
    for k in range(len(words)):
        if not abs(scores[k]) < RUNAWAY:
            return np.nan
        if k < true_count:
            label, weight = YES, 1.0
        else:
            label, weight = NO, worth * others(words, true_count, words[k])
        loss, dscore = question(scores[k], label)
        total += weight * float(loss)
        dscores[k] = weight * dscore

    dh = sum_rows(W_out, words, dscores, spare[4])
    descend(W_out, words, rate, dscores, h)
    # As in word2vec's C code, each input gets the whole of dh, and not just its share.
    descend(W_in, inputs, rate * len(inputs), shares, dh)
    return total


def others(words: Array, true_count: int, negative: int) -> int:
    """How many of the true words differ from a negative."""
    count = 0
    for k in range(true_count):
        count += int(words[k] != negative)
    return count
