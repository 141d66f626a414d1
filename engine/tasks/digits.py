"""One to many: spell the name of a handwritten digit."""

import json
from typing import Self

import numpy as np

from ..batches import END
from ..data.source import SHIPPED, Source
from ..learning import Array
from ..messages import N_, GatelabError, _
from ..settings import DataSettings
from .base import SequenceTask, commonest_share, generators
from .examples import Examples, Sequences
from .generated import END_LABEL

NAMES = {
    "en": ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"),
    "ko": ("영", "하나", "둘", "셋", "넷", "다섯", "여섯", "일곱", "여덟", "아홉"),
}
SIDE = 8  # pixels
DARKEST = 16  # in the file; the model reads pixels from 0 to 1


class DigitCaption(SequenceTask):
    data_settings = ("samples", "language")
    shape = "generate"
    score_name = N_("exact answers")

    @classmethod
    def make(cls, settings: DataSettings, data: Source | None, test: Source | None) -> Self:
        table = np.loadtxt(SHIPPED / "digits.csv.gz", np.int32, delimiter=",", encoding="ascii")
        held_out, rest = table[::5], np.delete(table, np.s_[::5], axis=0)
        if settings.samples > len(rest):
            raise GatelabError(
                _("There are only {count:,} images to train on. Lower samples.", count=len(rest))
            )
        train = generators(settings.seed)[0].permutation(rest)[: settings.samples]
        labels = (END_LABEL, *sorted(set("".join(NAMES[settings.language]))))
        spelt = [[*map(labels.index, name), END] for name in NAMES[settings.language]]

        def examples(rows: Array) -> Examples:
            captions = Sequences.of([spelt[digit] for digit in rows[:, -1]])
            return Examples(Sequences.of(rows[:, None, :-1] / DARKEST), captions)

        baseline = commonest_share(held_out[:, -1])
        return cls(examples(train), examples(held_out), baseline, (), labels)

    def read(self, text: str) -> Array:
        """64 pixels, flat or 8 x 8, from 0 to 1 or, as in the file, from 0 to 16."""
        pixels = super().read(text)
        if pixels.size != SIDE * SIDE or not 0 <= pixels.min() <= pixels.max() <= DARKEST:
            raise GatelabError(
                _("An image is 64 numbers from 0 to 1 or from 0 to 16, in one list or 8 rows of 8.")
            )
        return pixels.reshape(1, -1) / (DARKEST if pixels.max() > 1 else 1)

    def write(self, x: Array) -> str:
        return json.dumps(x.reshape(SIDE, SIDE).astype(float).round(4).tolist())

    def tokens(self, x: Array) -> list[str]:
        return [_("64 pixels")]

    def notes(self) -> list[str]:
        return [_("The handwritten digits are from E. Alpaydin's collection at UCI.")]
