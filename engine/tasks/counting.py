"""Running totals: is the total so far above or below zero?"""

from typing import ClassVar

import numpy as np

from ..learning import Array
from ..messages import N_
from ..recurrent.settings import RecurrentSettings
from .generated import GeneratedTask, Rows, latest_turn, sign_labels

SIGNS = ("negative", "positive")
MOVES = {"en": ("down", "stay", "up"), "ko": ("아래로", "그대로", "위로")}  # −1, 0 and +1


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
        return MOVES[language], SIGNS

    @classmethod
    def draw(cls, rng: np.random.Generator, count: int, settings: RecurrentSettings) -> Rows:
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
