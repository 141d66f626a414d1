"""Vectors that were trained elsewhere, as a run's task and model. There is no text to score."""

from functools import cached_property
from math import nan
from typing import Any, Self

import numpy as np
from pydantic import Field, NonNegativeInt
from pydantic.dataclasses import dataclass

from ..learning import Array, Evaluation, Learner, Task
from ..messages import N_, GatelabError, _
from .model import SNAPSHOT_WORDS
from .settings import Word2VecSettings
from .vector_files import MAX_DIM, MAX_NUMBERS
from .vectors import Vectors


@dataclass(eq=False, repr=False)
class Pretrained(Task):
    """The words of a file of vectors, and how it was read: see `Loaded` in vector_files.py."""

    words: list[str] = Field(min_length=2)
    dim: int = Field(ge=2, le=MAX_DIM)
    name: str = ""
    stated: NonNegativeInt = 0
    is_cut: bool = False
    repeats: NonNegativeInt = 0

    score_name = N_("held-out loss")
    baseline = nan
    higher_is_better = False
    is_trainable = False

    @classmethod
    def make(cls, *given: Any) -> Self:
        raise NotImplementedError("it is only ever made from a file of vectors")

    def pack(self) -> tuple[dict[str, Any], dict[str, Array]]:
        return {"pretrained": dict(vars(self))}, {}

    @classmethod
    def unpack(cls, info: dict[str, Any], arrays: dict[str, Array]) -> Self:
        task = cls(**info["pretrained"])
        if len(task.words) * task.dim > MAX_NUMBERS:
            raise ValueError("there are more numbers than are ever kept")
        return task

    @property
    def from_file(self) -> bool:
        return True

    def summary(self) -> dict[str, Any]:
        return {"vocabulary": len(self.words)}

    def notes(self) -> list[str]:
        values = vars(self) | {"count": len(self.words)}
        is_short = not self.is_cut and len(self.words) + self.repeats < self.stated
        sentences = {
            N_("Read {count:,} words of {dim} dimensions from {name}."): True,
            N_("That is the limit, so the words further down the file are left out."): self.is_cut,
            N_("Its first line says {stated:,} words, so the file may be cut short."): is_short,
            N_("Rows left out because their word came before: {repeats:,}."): self.repeats,
        }
        return [_(sentence, **values) for sentence, applies in sentences.items() if applies]


class FixedVectors(Learner):
    steps = 0

    def __init__(self, task: Pretrained, settings: Word2VecSettings) -> None:
        self.words, self.settings = task.words, settings.model_copy(update={"dim": task.dim})
        self.parameters = len(task.words) * task.dim
        self.state = np.zeros(self.parameters, np.float32)
        self.working_bytes = 200 * len(task.words)

    @property
    def table(self) -> Array:
        return self.state.reshape(len(self.words), -1)

    def prepare(self) -> None:
        raise GatelabError(_("Pretrained vectors come without their text, so they cannot train."))

    def train_step(self, step: int) -> float:
        return nan

    def first_loss(self) -> float:
        return nan

    def evaluate(self, share: float | None = None) -> Evaluation:
        return Evaluation(nan, nan)

    def snapshot(self) -> Array:
        return self.table[:SNAPSHOT_WORDS].flatten()

    def vectors(self, snapshot: Array | None = None) -> Vectors:
        if snapshot is None:
            return self._all
        return Vectors(self.words[:SNAPSHOT_WORDS], snapshot.reshape(-1, self.table.shape[1]))

    @cached_property
    def _all(self) -> Vectors:
        """They never change, and indexing 400,000 words takes longer than a click may."""
        return Vectors(self.words, self.table)
