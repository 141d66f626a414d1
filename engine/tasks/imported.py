"""What a model that was trained elsewhere reads and answers. It comes with no data to score."""

import json
from typing import Any, Self

import numpy as np

from ..batches import Blueprint
from ..learning import Array
from ..messages import GatelabError, _
from .base import SequenceTask
from .examples import Examples, Sequences

EXAMPLE_LENGTH = 6
LONGEST_ANSWER = 30  # a decoder writes at most twice this


class Imported(SequenceTask):
    """Its one row is an input to open on, and asks for no answer.

    Its `facts` hold the "shape", and what else the source said: see `importing/model.py`.
    """

    is_trainable = False

    @classmethod
    def of(cls, plan: Blueprint, words: Any, labels: Any, facts: dict[str, Any]) -> Self:
        rng, T = np.random.default_rng(0), 1 if plan.shape == "generate" else EXAMPLE_LENGTH
        if plan.symbols:
            x = Sequences.of(rng.integers(min(2, plan.inputs - 1), plan.inputs, (1, T)))
        else:
            x = Sequences.of(rng.random((1, T, plan.inputs)).round(1))
        none = np.full((1, LONGEST_ANSWER if plan.writes else T), np.nan if plan.numeric else -1)
        values = none.ravel().astype(np.float32 if plan.numeric else np.int32)
        y = Sequences(values, x.starts, np.array([none.size]))
        row = Examples(x, values[:1] if plan.shape == "last" else y)
        facts = facts | {"shape": plan.shape, "is_imported": True}
        return cls(row, None, np.nan, tuple(words), tuple(labels), facts)

    @classmethod
    def make(cls, *given: Any) -> Self:
        raise NotImplementedError("it is only ever made from a model")

    @property
    def shape(self) -> Any:  # type: ignore[override]
        return self.facts["shape"]

    @property
    def separator(self) -> str:  # type: ignore[override]
        return self.facts.get("separator", " ")

    @property
    def output_separator(self) -> str:  # type: ignore[override]
        return self.facts.get("output_separator", " ")

    @property
    def from_file(self) -> bool:
        return True

    @property
    def naive_baselines(self) -> Any:
        return []

    def default_steps(self, batch: int) -> int:
        return 0

    def read(self, text: str) -> Array:
        """Symbols may also be given by their numbers, as a list."""
        if not (self.words and text.lstrip().startswith("[")):
            ids = super().read(text)
        else:
            numbers = self._read_rows(text).ravel().tolist()
            known = range(len(self.words))
            ids = self.symbols([self.words[int(n)] if n in known else f"{n:g}" for n in numbers])
        if self.facts.get("pads_with_zero") and not ids.all():
            raise GatelabError(_("For this model 0 is padding. Give the input without it."))
        return ids

    def symbols(self, tokens: list[str]) -> Array:
        """A vocabulary from elsewhere may tell capitals from small letters."""
        exact = {word: number for number, word in enumerate(self.words)}
        ids = super().symbols(tokens)
        return np.array([exact.get(token, k) for token, k in zip(tokens, ids)], np.int32)

    def split(self, text: str) -> list[str]:
        return text.split() if self.separator else list(text)

    def write(self, x: Array) -> str:
        text = super().write(x)
        is_clear = not self.words or self.split(text) == self.tokens(x)
        return text if is_clear and not (self.words and "[" in text) else json.dumps(x.tolist())

    def warning(self, x: Array) -> str | None:
        if self.facts.get("is_headless"):
            return _("This model came with no head, so it has gates and states but no answer.")
        return None

    def notes(self) -> list[str]:
        return [_(note) for note in self.facts.get("notes", [])]
