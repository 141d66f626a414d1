"""Running totals: is the total so far above or below zero?"""

from itertools import product
from typing import ClassVar

import numpy as np

from ..learning import Array
from ..messages import N_, GatelabError, _
from ..settings import DataSettings
from .base import check_size
from .examples import Examples, Sequences
from .generated import GeneratedTask, Rows, latest_turn, sign_labels

MOVES = {"en": ("down", "stay", "up"), "ko": ("아래로", "그대로", "위로")}  # −1, 0 and +1
BITS = 4
GROUPS = np.array(list(product((-1, 1), repeat=BITS)), np.float32)  # k in binary, with −1 for 0


class Counter(GeneratedTask):
    """Each word adds 1, takes 1 away or does nothing."""

    shape = "every"
    shortest = 3
    signal_name = N_("the count")
    examples: ClassVar = {
        "en": "up up stay up down down stay down down down",
        "ko": "위로 위로 그대로 위로 아래로 아래로 그대로 아래로 아래로 아래로",
    }

    @classmethod
    def vocabulary(cls, language: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
        return MOVES[language], (N_("negative"), N_("positive"))

    @classmethod
    def draw(cls, rng: np.random.Generator, count: int, settings: DataSettings) -> Rows:
        x = rng.integers(0, 3, (count, settings.length), np.int8)
        return Rows(x, sign_labels((x - 1).cumsum(axis=1, dtype=np.int16)))

    def signal(self, x: Array) -> Array:
        return (x - 1).cumsum(axis=0, dtype=np.float32)

    def key_step(self, x: Array) -> int | None:
        """The step that the story is about, from 0: where the count last took a new sign."""
        return latest_turn(self.signal(x))

    def split(self, text: str) -> list[str]:
        down, stay, up = self.words
        signed = {"-1": down, "−1": down, "0": stay, "+1": up, "1": up}
        return [signed.get(word, word) for word in super().split(text)]


class ParityCounter(GeneratedTask):
    """Two jobs in one: tell whether four bits hold an odd number of 1s, and count the answers.

    An odd group adds 1 and an even group takes 1 away. The bits go in as four numbers: as one
    symbol in sixteen, their parity could simply be looked up.
    """

    data_settings = ("samples", "length")
    shape = "every"
    signal_name = N_("the count")
    examples: ClassVar = {"en": "1000 0111 0010 1100 0000 1111 0101 1010 1011 0110"}

    @classmethod
    def vocabulary(cls, language: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
        return (), (N_("0 or less"), N_("above 0"))

    @classmethod
    def draw(cls, rng: np.random.Generator, count: int, settings: DataSettings) -> Rows:
        check_size(count, settings.length, BITS)
        x = rng.integers(0, len(GROUPS), (count, settings.length), np.int8)
        moves = _parity(GROUPS).astype(np.int8)
        return Rows(x, (moves[x].cumsum(axis=1, dtype=np.int16) > 0).astype(np.int8))

    @classmethod
    def _examples(cls, rows: Rows) -> Examples:
        return Examples(Sequences.of(GROUPS.take(rows.x, axis=0)), Sequences.of(rows.y))

    def signal(self, x: Array) -> Array:
        return _parity(x).cumsum(axis=0)

    def read(self, text: str) -> Array:
        if text.lstrip().startswith("["):
            rows = super().read(text)
            return np.where(rows == 0, -1, rows)
        groups = self.split(text)
        if not all(len(group) == BITS and set(group) <= {"0", "1"} for group in groups):
            raise GatelabError(
                _("Type groups of four bits with spaces between, such as 0110 1011.")
            )
        return GROUPS[[int(group, 2) for group in groups]]

    def tokens(self, x: Array) -> list[str]:
        if not np.isin(x, (-1, 1)).all():
            return super().tokens(x)
        return ["".join(map(str, row)) for row in (x > 0).astype(int).tolist()]

    def write(self, x: Array) -> str:
        return " ".join(self.tokens(x))


def _parity(groups: Array) -> Array:
    """+1 where an odd number of the bits along the second axis are 1, else −1."""
    return 2 * ((groups > 0).sum(axis=1) % 2) - 1
