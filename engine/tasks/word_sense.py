"""Many to many, aligned: tag each word, where one word's sense is set by the word after it."""

from typing import ClassVar

import numpy as np

from ..baselines import Tally
from ..batches import Batch
from ..learning import Array
from ..messages import N_
from ..settings import DataSettings
from .base import commonest_share
from .generated import ABSENT, GeneratedTask, Rows
from .naive import commonest_label

# In each language: the ambiguous word, two cues for each of its senses, then the fillers.
WORDS = {
    "en": (
        *("spring", "blooms", "begins", "bounces", "rusts", "flows", "bubbles"),
        *("the", "little", "old", "today", "there", "again", "and", "quietly"),
    ),
    "ko": (
        *("배가", "익었다", "달다", "떠났다", "가라앉았다", "아프다", "고프다"),
        *("그", "작은", "우리", "오늘", "거기", "또", "그리고", "정말"),
    ),
}
TAGS = {
    "en": (N_("other"), N_("season"), N_("coil"), N_("water")),
    "ko": ("기타", "과일", "선박", "신체"),
}
AMBIGUOUS, CUE, FILLER = 0, 1, 7
OTHER = 0


class WordSense(GeneratedTask):
    """Trained on every word, but scored on the ambiguous one: the easy ones would hide it."""

    shape = "every"
    shortest = 3
    score_name = N_("accuracy on the ambiguous word")
    examples: ClassVar = {
        "en": "today the little spring bubbles there again",
        "ko": "오늘 또 그 작은 배가 떠났다 정말",
    }

    @classmethod
    def vocabulary(cls, language: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
        return WORDS[language], TAGS[language]

    @classmethod
    def draw(cls, rng: np.random.Generator, count: int, settings: DataSettings) -> Rows:
        x = rng.integers(FILLER, len(WORDS["en"]), (count, settings.length), np.int8)
        lengths = rng.integers(cls.shortest, settings.length + 1, count)
        rows, place = np.arange(count), rng.integers(0, lengths - 1)
        cue = rng.integers(CUE, FILLER, count)
        x[rows, place], x[rows, place + 1] = AMBIGUOUS, cue
        y = np.full_like(x, OTHER)
        y[rows, place] = 1 + (cue - CUE) // 2
        beyond = np.arange(settings.length) >= lengths[:, None]
        x[beyond] = y[beyond] = ABSENT
        return Rows(x, y)

    @classmethod
    def baseline_of(cls, held_out: Rows) -> float:
        return commonest_share(held_out.y[held_out.y > OTHER])

    def naive_score(self) -> Tally:
        y = self.scored.labels()
        return commonest_label(np.where(y > OTHER, y, ABSENT))

    def score(self, outputs: Array, batch: Batch) -> tuple[Array, Array]:
        return super().score(outputs, batch._replace(y=np.where(batch.y > OTHER, batch.y, ABSENT)))

    def key_step(self, x: Array) -> int | None:
        """The step that the story is about, from 0: the ambiguous word."""
        places = np.flatnonzero(x == AMBIGUOUS)
        return int(places[-1]) if len(places) else None
