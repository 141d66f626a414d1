"""Encoder-decoder tasks: number words into Korean, dates into ISO form, and digits reversed."""

import re
from string import digits as DIGITS
from typing import ClassVar

import numpy as np

from ..batches import END
from ..data.tokens import fold
from ..learning import Array
from ..messages import _
from ..settings import DataSettings
from .generated import ABSENT, END_LABEL, GeneratedTranslation, Rows, closed_up

NUMBER_WORDS = (
    *("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen"),
    *("nineteen", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"),
    *("hundred", "thousand"),
)
TWENTY, HUNDRED, THOUSAND = map(NUMBER_WORDS.index, ("twenty", "hundred", "thousand"))
_UNIT, _TEEN, _TENS = (
    f"(?:{'|'.join(words)}) " for words in np.split(NUMBER_WORDS[:HUNDRED], [9, TWENTY])
)
TAUGHT_NUMBER = f"({_UNIT}thousand )?({_UNIT}hundred )?({_TEEN}|({_TENS})?({_UNIT})?)"
KOREAN = (END_LABEL, *"일이삼사오육칠팔구십백천")  # a digit's symbol is its value

MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
DATE_CHARACTERS = {
    "en": DIGITS + " " + "".join(sorted(set("".join(MONTHS)))),
    "ko": DIGITS + " 년월일",
}
_DAY, _YEAR = r"([1-9]|[12]\d|3[01])", r"(19|20)\d\d"
_MONTH = f"({'|'.join([*MONTHS, *(month[:3] for month in MONTHS)])})"
TAUGHT_DATE = {
    "en": f"({_DAY} {_MONTH}|{_MONTH} {_DAY}) {_YEAR}",
    "ko": f"{_YEAR}년 ([1-9]|1[0-2])월 {_DAY}일",
}
SPACE = len(DIGITS)
ISO = (END_LABEL, *DIGITS, "-")
FIRST_DAY, LAST_DAY = np.datetime64("1900-01-01"), np.datetime64("2099-12-31")


class Numbers(GeneratedTranslation):
    """From 1 to 9,999: "three hundred five" is 삼백오."""

    data_settings = ("samples",)
    examples: ClassVar = {"en": "two thousand three hundred and forty-five"}

    @classmethod
    def vocabulary(cls, language: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
        return NUMBER_WORDS, KOREAN

    @classmethod
    def draw(cls, rng: np.random.Generator, count: int, settings: DataSettings) -> Rows:
        # Zeros are made commoner than chance would have them, or short numbers would be rare.
        places = rng.integers(1, 10, (4, count)) * (rng.random((4, count)) > 0.2)
        places[3] += ~places.any(axis=0)
        thousands, hundreds, tens, units = places
        last_word = np.where(tens == 1, 10 + units, units)  # "thirteen" is one word
        english = closed_up(
            *(thousands - 1, _only(thousands > 0, THOUSAND)),
            *(hundreds - 1, _only(hundreds > 0, HUNDRED)),
            *(_only(tens > 1, TWENTY + tens - 2), last_word - 1),
        )
        korean = []
        for digit, name in zip(places, "천백십"):  # Korean says "hundred", not "one hundred"
            korean += [_only(digit > 1, digit), _only(digit > 0, KOREAN.index(name))]
        return Rows(english, closed_up(*korean, _only(units > 0, units), END))

    def split(self, text: str) -> list[str]:
        words = super().split(text.replace("-", " "))
        return ["one" if word == "a" else word for word in words if word != "and"]

    def warning(self, x: Array) -> str | None:
        if re.fullmatch(TAUGHT_NUMBER, self.write(x) + " "):
            return None
        return _(
            "The model was never taught this form. It learnt the numbers from 1 to 9,999, "
            "written like “{example}”.",
            example="one thousand five hundred",
        )


class Dates(GeneratedTranslation):
    """From 1900 to 2099: "3 Mar 1987" and "March 3, 1987" are both 1987-03-03."""

    data_settings = ("samples", "language")
    separator = ""
    examples: ClassVar = {"en": "3 Mar 1987", "ko": "1987년 3월 3일"}

    @classmethod
    def vocabulary(cls, language: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
        return tuple(DATE_CHARACTERS[language]), ISO

    @classmethod
    def draw(cls, rng: np.random.Generator, count: int, settings: DataSettings) -> Rows:
        dates = FIRST_DAY + rng.integers(0, (LAST_DAY - FIRST_DAY).astype(int) + 1, count)
        months = dates.astype("datetime64[M]")  # since January 1970
        years, month = np.divmod(months.astype(int), 12)
        year, mm = _digits(1970 + years, 4), _digits(month + 1, 2)
        dd = _digits((dates - months).astype(int) + 1, 2)
        dash = ISO.index("-")
        iso = closed_up(*year + 1, dash, *mm + 1, dash, *dd + 1, END)
        if settings.language == "ko":
            y, m, d = map(DATE_CHARACTERS["ko"].index, "년월일")
            return Rows(closed_up(*year, y, SPACE, *_plain(mm), m, SPACE, *_plain(dd), d), iso)
        name = _month_names()[month].T
        name[3:, rng.random(count) < 0.5] = ABSENT  # "mar" for "march"
        day, day_first = [*_plain(dd), np.array(SPACE)], rng.random(count) < 0.5
        before, after = (
            [_only(when, symbol) for symbol in day] for when in (day_first, ~day_first)
        )
        return Rows(closed_up(*before, *name, SPACE, *after, *year), iso)

    def split(self, text: str) -> list[str]:
        """Forgives punctuation, spacing, "03" and "3rd"."""
        parts = re.findall(r"(\d+[년월일]?|[^\d\s.,/-]+)(?:(?<=\d)(?:st|nd|rd|th))?", fold(text))
        return list(" ".join(part.removeprefix("0") or part for part in parts))

    def warning(self, x: Array) -> str | None:
        if re.fullmatch(TAUGHT_DATE[self.facts["language"]], self.write(x)):
            return None
        return _(
            "The model was never taught this form. It learnt dates from 1900 to 2099, "
            "written like “{example}”.",
            example=self.example(),
        )


class Reverse(GeneratedTranslation):
    """All the digits must pass through the one vector that is handed over."""

    data_settings = ("samples", "length")
    separator = ""
    shortest = 3
    examples: ClassVar = {"en": "314159"}

    @classmethod
    def vocabulary(cls, language: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
        return tuple(DIGITS), (END_LABEL, *DIGITS)

    @classmethod
    def draw(cls, rng: np.random.Generator, count: int, settings: DataSettings) -> Rows:
        x = rng.integers(0, len(DIGITS), (count, settings.length), np.int8)
        lengths = rng.integers(cls.shortest, settings.length + 1, count)
        x[np.arange(settings.length) >= lengths[:, None]] = ABSENT
        return Rows(x, closed_up(*_only(x != ABSENT, x + 1).T[::-1], END))

    def split(self, text: str) -> list[str]:
        return list("".join(super().split(text)))

    def warning(self, x: Array) -> str | None:
        if self.shortest <= len(x) <= self.train.x.longest:
            return None
        return _(
            "The model was never taught this length. It learnt from {fewest} to {most} digits.",
            fewest=self.shortest,
            most=self.train.x.longest,
        )


def _only(where: Array, symbol: Array | int) -> Array:
    return np.where(where, symbol, ABSENT)


def _digits(numbers: Array, width: int) -> Array:
    """width x N, the highest place first."""
    return numbers // 10 ** np.arange(width)[::-1, None] % 10


def _plain(two_digits: Array) -> list[Array]:
    """Without a 0 in front."""
    tens, units = two_digits
    return [_only(tens > 0, tens), units]


def _month_names() -> Array:
    """12 x letters, ABSENT after each name."""
    longest = max(map(len, MONTHS))
    return np.array([[*map(DATE_CHARACTERS["en"].find, m.ljust(longest, "#"))] for m in MONTHS])
