"""Many to one: does the second sentence follow from the first, contradict it, or neither?"""

from typing import ClassVar

import numpy as np

from ..learning import Array
from ..messages import N_, _
from ..settings import DataSettings
from .generated import ABSENT, GeneratedTask, Rows, closed_up

# In each language: the animals, pairs of opposite states, the negation, then any other words.
WORDS = {
    "en": (
        *("dog", "cat", "fox", "bird", "horse", "goat"),
        *("cow", "duck", "bear", "frog", "mouse", "rabbit"),
        *("asleep", "awake", "wet", "dry", "inside", "outside"),
        *("not", "the", "is"),
    ),
    "ko": (
        *("개는", "고양이는", "여우는", "새는", "말은", "염소는"),
        *("소는", "오리는", "곰은", "개구리는", "쥐는", "토끼는"),
        *("잠들었다", "깨어있다", "젖었다", "말랐다", "들어왔다", "나가있다"),
        "안",
    ),
}
ANIMALS, PAIRS = 12, 3
NOT, THE, IS = 18, 19, 20
FOLLOWS, CONTRADICTS, NEITHER = range(3)


class Entailment(GeneratedTask):
    data_settings = ("samples", "language")
    examples: ClassVar = {
        "en": "The dog is asleep. The dog is not awake.",
        "ko": "개는 젖었다. 개는 안 말랐다.",
    }

    @classmethod
    def vocabulary(cls, language: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
        return WORDS[language], (N_("entailment"), N_("contradiction"), N_("neutral"))

    @classmethod
    def draw(cls, rng: np.random.Generator, count: int, settings: DataSettings) -> Rows:
        animal, pair = rng.integers(0, ANIMALS, (2, count)), rng.integers(0, PAIRS, (2, count))
        side, negated = rng.integers(0, 2, (2, 2, count))
        negated[0] = 0  # with two negations, small models memorise the pairs instead
        # Left to chance, nearly all pairs would be unrelated. This makes it about a third.
        for topic in (animal, pair):
            topic[1] = np.where(rng.random(count) < 0.78, topic[0], topic[1])
        related = (animal[0] == animal[1]) & (pair[0] == pair[1])
        claim = side ^ negated
        y = np.where(related, np.where(claim[0] == claim[1], FOLLOWS, CONTRADICTS), NEITHER)

        def sentence(k: int) -> list[Array | int]:
            says = [np.where(negated[k], NOT, ABSENT), ANIMALS + 2 * pair[k] + side[k]]
            return [THE, animal[k], IS, *says] if settings.language == "en" else [animal[k], *says]

        return Rows(closed_up(*sentence(0), *sentence(1)), y)

    def notes(self) -> list[str]:
        return [_("In training only the second sentence is ever negated.")]
