"""Tokens as numbers. Only the training rows decide which tokens get one."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, repeat

import numpy as np

from ..batches import END
from ..data.account import Account
from ..learning import Array
from .examples import Sequences

END_MARK, UNKNOWN_MARK = "⟨end⟩", "⟨?⟩"  # no tokeniser gives either
UNKNOWN = END + 1
GAP = "\0"  # between the tokens of a row, which is much smaller as one string than as a list


def choose_words(
    rows: Iterable[Sequence[str]], account: Account, most: int, fewest_uses: int = 1
) -> tuple[str, ...]:
    """The two marks, then the commonest tokens."""
    counts = Counter(chain.from_iterable(rows)).most_common()
    kept = sum(uses >= fewest_uses for _token, uses in counts[:most])
    tokens = [token for token, _uses in counts]
    account.note("rare", tokens[kept:])
    return (END_MARK, UNKNOWN_MARK, *tokens[:kept])


def numbering(words: Sequence[str]) -> dict[str, int]:
    return {word: number for number, word in enumerate(words)}


def encode(tokens: Iterable[str], numbers: dict[str, int]) -> Array:
    return np.fromiter(map(numbers.get, tokens, repeat(UNKNOWN)), np.int32)


def encode_rows(rows: Sequence[str], words: Sequence[str]) -> Sequences:
    """Rows of tokens with GAP between them."""
    lengths = np.array([row.count(GAP) + 1 for row in rows])
    symbols = encode(chain.from_iterable(tokens_of(rows)), numbering(words))
    return Sequences.end_to_end(symbols, lengths)


def tokens_of(rows: Iterable[str]) -> Iterable[list[str]]:
    return (row.split(GAP) for row in rows)


def joint(kind: str) -> str:
    """What goes between tokens when they are written out."""
    return "" if kind == "char" else " "


def visible(token: str) -> str:
    """A token for a chart, where a space would not show."""
    return {" ": "␣", "\n": "↵", "\t": "⇥"}.get(token, token)
