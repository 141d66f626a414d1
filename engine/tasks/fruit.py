"""Apples and durian: sentences in which the fruit that was named last must be kept in mind."""

import re
from typing import ClassVar

import numpy as np

from ..batches import Seldom
from ..learning import Array
from ..messages import N_
from ..settings import DataSettings
from .generated import ABSENT, GeneratedTask, Rows, latest, latest_turn, sign_labels

# In each language: the subject, two verbs, the two fruits, then the fillers.
WORDS = {
    "en": ("I", "like", "hate", "apples", "durian", "and", "then", "later", "today", "but", "..."),
    "ko": (
        *("나는", "좋아한다", "싫어한다", "사과를", "두리안을"),
        *("그리고", "그런데", "나중에", "오늘", "하지만", "..."),
    ),
}
SUBJECT, LIKE, APPLES, DURIAN, FILLER, BECAUSE = 0, 1, 3, 4, 5, len(WORDS["en"])
CLAUSE = 3  # words
MOST_FILLERS = 6  # between two clauses
ELLIPSIS = re.compile(r"\.{2,}|…")


class Durian(GeneratedTask):
    """At each step, name the latest fruit."""

    shape = "every"
    shortest = 2 * CLAUSE
    signal_name = N_("the latest fruit")
    seldom: ClassVar[Seldom] = ("write",)
    examples: ClassVar = {
        "en": "I like apples and then later I hate durian today",
        "ko": "나는 사과를 좋아한다 그런데 나중에 나는 두리안을 싫어한다 오늘",
    }

    @classmethod
    def vocabulary(cls, language: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
        return WORDS[language], (N_("apples"), N_("durian"))

    @classmethod
    def draw(cls, rng: np.random.Generator, count: int, settings: DataSettings) -> Rows:
        x = _sentences(rng, count, settings.length, settings.language)
        return Rows(x, sign_labels(_latest_fruit(x.T)).T)

    def signal(self, x: Array) -> Array:
        return _latest_fruit(x).astype(np.float32)

    def key_step(self, x: Array) -> int | None:
        """The step that the story is about, from 0: the latest change of fruit."""
        return latest_turn(_latest_fruit(x[:, None])[:, 0])

    def split(self, text: str) -> list[str]:
        words: list[str] = []
        for part in ELLIPSIS.split(text):
            words += [*super().split(part), "..."]
        return words[:-1]


class Because(Durian):
    """The same, but the fruit is asked for only at the word "because"."""

    seldom = ("write", "show")
    examples: ClassVar = {
        "en": "I like apples and then I hate durian later today because",
        "ko": "나는 사과를 좋아한다 그런데 나는 두리안을 싫어한다 오늘 왜냐하면",
    }

    @classmethod
    def vocabulary(cls, language: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
        words, labels = super().vocabulary(language)
        return (*words, {"en": "because", "ko": "왜냐하면"}[language]), labels

    @classmethod
    def draw(cls, rng: np.random.Generator, count: int, settings: DataSettings) -> Rows:
        x, y = super().draw(rng, count, settings)
        x[(x >= FILLER) & (y != ABSENT) & (rng.random(x.shape, np.float32) < 0.2)] = BECAUSE
        x[:, -1] = BECAUSE  # so that every row asks at least once
        return Rows(x, np.where(x == BECAUSE, sign_labels(_latest_fruit(x.T)).T, ABSENT))

    def key_step(self, x: Array) -> int | None:
        asked = np.flatnonzero(x == BECAUSE)
        return int(asked[-1]) if len(asked) else None


def _sentences(rng: np.random.Generator, count: int, length: int, language: str) -> Array:
    """Clauses with fillers between them, cut at `length`."""
    x = rng.integers(FILLER, BECAUSE, (count, length + CLAUSE), np.int8)
    rows, start = np.arange(count), rng.integers(0, 3, count)
    while len(rows):
        verb, fruit = rng.integers(0, 2, (2, len(rows))) + np.array([[LIKE], [APPLES]])
        clause = (SUBJECT, verb, fruit) if language == "en" else (SUBJECT, fruit, verb)
        for place, word in enumerate(clause):
            x[rows, start + place] = word
        start += CLAUSE + rng.integers(0, MOST_FILLERS + 1, len(rows))
        rows, start = rows[start < length], start[start < length]
    return x[:, :length]


def _latest_fruit(x: Array) -> Array:
    """T x B: −1 for apples, +1 for durian, and 0 before either."""
    return latest((x == DURIAN).astype(np.int8) - (x == APPLES))
