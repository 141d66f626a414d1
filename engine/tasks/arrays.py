"""A user's own arrays: sequences of numbers, with a class or a number at the end or all along."""

import json
from dataclasses import replace
from functools import cached_property
from hashlib import blake2b
from typing import Any, Literal, Self

import numpy as np

from ..baselines import Baseline, Tally
from ..batches import Batch
from ..data.account import Account
from ..data.source import Source
from ..data.texts import Texts
from ..learning import Array
from ..messages import N_, GatelabError, _, listing
from ..settings import DataSettings
from .array_checks import checked_answers, checked_sequences
from .base import SequenceTask, generators
from .examples import Examples, Sequences
from .files import split_rows

Answers = Literal["classes", "numbers"]
MOST_CLASSES = 100  # whole numbers of more kinds than this are taken for amounts
MOST_NAMED_CLASSES = 1000
USUAL_SPREAD = (0.1, 3)  # numbers within this, and as near to 0, go in as they are


class Arrays(SequenceTask):
    """Its `facts` hold the "shape", and the centre and spread that "x" and "y" are scaled by."""

    has_symbols = False
    batch_by_length = True
    epochs = (30, 600, 6000)

    @classmethod
    def make(cls, settings: DataSettings, data: Source | None, test: Source | None) -> Self:
        """Until a user brings arrays: noisy waves of unequal lengths, which speed up or slow."""
        rng = generators(settings.seed)[0]
        lengths, speeds_up = rng.integers(12, 25, 1500), rng.integers(2, size=1500)
        turns = [np.linspace(0.4, 1.4, T)[:: 2 * up - 1] for T, up in zip(lengths, speeds_up)]
        waves = [np.sin(rng.uniform(0, 7) + t.cumsum()) + rng.normal(0, 0.1, len(t)) for t in turns]
        task = cls.of(waves, np.array([N_("slows down"), N_("speeds up")])[speeds_up])
        return replace(task, facts=task.facts | {"is_example": True})

    @classmethod
    def of(cls, x: Any, y: Any, answers: Answers | None = None) -> Any:
        inputs = checked_sequences(x)
        targets, is_every = checked_answers(y, inputs.lengths)
        labels: Any = ()
        if _are_classes(targets, answers):
            labels, targets = _numbered(targets)
        sides = _split(inputs, targets if len(labels) and not is_every else None)
        is_trained = np.isin(np.arange(len(inputs)), sides[0])
        trains = np.repeat(is_trained, inputs.lengths)
        facts: dict[str, Any] = {
            "shape": "every" if is_every else "last",
            "x": _scale(inputs.values[trains]),
        }
        inputs = replace(inputs, values=_scaled(inputs.values, facts["x"]))
        if not len(labels):
            facts["y"] = _scale(targets[trains if is_every else is_trained].astype(float))
            targets = _scaled(targets.astype(float), facts["y"])

        def examples(rows: Array) -> Examples:
            x = inputs.at(rows)
            own = Sequences.end_to_end(x.joined(), x.lengths)
            if not is_every:
                return Examples(own, targets[rows])
            return Examples(own, replace(own, values=replace(x, values=targets).joined()))

        train, held_out, *validation = map(examples, sides)
        kind = Arrays if len(labels) else Amounts
        task = kind(train, held_out, 0.0, (), labels, facts, *validation)
        return replace(task, baseline=task.naive_score().mean)

    @property
    def shape(self) -> Any:  # type: ignore[override]
        return self.facts["shape"]

    @property
    def from_file(self) -> bool:
        return not self.facts.get("is_example")

    def summary(self) -> dict[str, Any]:
        return {"examples": len(self.train) + len(self.scored) + len(self.validation or ())}

    def notes(self) -> list[str]:
        notes = [
            _(
                "{train:,} examples train the model, and {held_out:,} are held out.",
                train=len(self.train),
                held_out=len(self.scored),
            ),
            _(
                "The answers are classes: {labels}.",
                labels=listing(self.labels if self.from_file else map(_, self.labels)),
            )
            if self.labels
            else _("The answers are numbers."),
        ]
        if any(np.any(self.facts.get(side, [0])[0]) for side in "xy"):
            notes.append(_("Numbers far from the size of 1 are scaled to it for the model."))
        return notes

    def read(self, text: str) -> Array:
        x, (centre, _spread) = super().read(text), self.facts["x"]
        x = x[:, None] if x.ndim == 1 and len(centre) == 1 else x
        return _scaled(x, self.facts["x"]) if x.shape[1:] == (len(centre),) else x

    def write(self, x: Array) -> str:
        return json.dumps([[float(f"{v:.5g}") for v in row] for row in self._as_given(x)])

    def tokens(self, x: Array) -> list[str]:
        return super().tokens(self._as_given(x))

    def _as_given(self, x: Array) -> Array:
        centre, spread = self.facts["x"]
        return x * np.array(spread) + centre


class Amounts(Arrays):
    """The answers are numbers."""

    score_name = N_("mean absolute error")
    baseline_name = N_("always the mean")
    higher_is_better = False
    is_share = False

    def score(self, outputs: Array, batch: Batch) -> tuple[Array, Array]:
        errors = np.atleast_2d(np.abs(outputs[..., 0, :] - batch.y)) * self.facts["y"][1]
        asked = np.atleast_2d(~np.isnan(batch.y))
        return errors.sum(axis=0, dtype=float, where=asked), asked.sum(axis=0)

    def naive_score(self) -> Tally:
        return self.always(self.train.answers.mean())

    @cached_property
    def naive_baselines(self) -> list[Baseline]:
        median = self.always(float(np.median(self.train.answers)))
        mean = Baseline(self.baseline_name, self.naive_score())
        return [mean, Baseline(N_("always the median"), median)]

    def number(self, output: float, x: Array) -> float:
        centre, spread = self.facts["y"]
        return output * spread + centre


def _split(inputs: Sequences, classes: Array | None) -> list[Array]:
    """As the rows of a file are split, with a digest of each sample standing for its text."""
    rows = list(range(len(inputs)))
    digests = [blake2b(inputs[row].tobytes(), digest_size=12).hexdigest() for row in rows]
    answers = list(map(str, rows if classes is None else classes))
    samples = Texts(rows=rows, texts=digests, answers=answers, account=Account(file="x"))
    return [np.array(side.rows) for side in split_rows(samples, None, classes is not None)]


def _are_classes(targets: Array, answers: Answers | None) -> bool:
    is_text = targets.dtype.kind == "U"
    if answers not in (None, "classes", "numbers") or (is_text and answers == "numbers"):
        raise GatelabError(_("answers must be “classes”, or “numbers” where y holds numbers."))
    if answers or is_text:
        return answers != "numbers"
    if targets.dtype.kind == "f":
        return bool(np.isin(targets, (0, 1)).all())
    return len(np.unique(targets)) <= min(MOST_CLASSES, max(len(targets) // 3, 2))


def _numbered(targets: Array) -> tuple[tuple[str, ...], Array]:
    """The names of the classes in order, and each answer's place among them."""
    kinds, places = np.unique(targets, return_inverse=True)
    if not 2 <= len(kinds) <= MOST_NAMED_CLASSES:
        raise GatelabError(
            _(
                "y has {count:,} different answers, and classes must number from 2 to {most:,}.",
                count=len(kinds),
                most=MOST_NAMED_CLASSES,
            )
        )
    names = [str(kind) if kinds.dtype.kind != "f" else f"{kind:.15g}" for kind in kinds.tolist()]
    return tuple(names), places.astype(np.int32)


def _scale(values: Array) -> list[Any]:
    """The centre and the spread, or 0 and 1 where a cell can take the numbers as they are."""
    centre, spread = values.mean(axis=0, dtype=float), values.std(axis=0, dtype=float)
    low, high = USUAL_SPREAD
    is_usual = (np.abs(centre) <= high) & (spread <= high) & ((spread >= low) | (spread == 0))
    spread = np.where(is_usual | (spread == 0), 1, spread)
    return [np.where(is_usual, 0, centre).tolist(), spread.tolist()]


def _scaled(values: Array, scale: list[Any]) -> Array:
    return ((values - np.array(scale[0])) / scale[1]).astype(np.float32)
