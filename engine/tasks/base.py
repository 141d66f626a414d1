"""What the tasks of recurrent networks share. A new task fills in `make` and a few names."""

import json
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from ..baselines import Baseline, Tally
from ..batches import Batch, Blueprint, Seldom, Shape
from ..learning import Array, Task
from ..messages import N_, GatelabError, _, listing, shorten
from .examples import Examples, Sequences
from .naive import commonest_label

MAX_GENERATED_NUMBERS = 50_000_000
ONE_CLASS = 0.95  # a share of the training rows
UNEQUAL = 1.5  # the largest class over the smallest
SIDES = ("train", "held_out", "validation")


@dataclass(frozen=True, eq=False)
class SequenceTask(Task):
    train: Examples
    held_out: Examples | None  # None where the task is to memorise; `train` is scored instead
    baseline: float
    words: tuple[str, ...] = ()  # the input symbols; none where the inputs are numbers
    labels: tuple[str, ...] = ()  # the classes or output symbols; none where the answer is a number
    facts: dict[str, Any] = field(default_factory=dict)  # anything else it needs later, as JSON
    validation: Examples | None = None  # cut from the training part, to choose the weights by

    shape: ClassVar[Shape] = "last"
    score_name: ClassVar[str] = N_("accuracy")
    is_share: ClassVar[bool] = True
    baseline_name: ClassVar[str] = N_("always the commonest answer")
    tally: ClassVar[type[Tally]] = Tally  # how the points of the rows make a score
    score_is_loss: ClassVar[bool] = False  # whether the points are the losses
    signal_name: ClassVar[str | None] = None  # of what `signal` returns
    seldom: ClassVar[Seldom] = ()
    has_symbols: ClassVar[bool] = True  # among its inputs, or in what is written
    is_prose: ClassVar[bool] = False  # whether its inputs are sentences, whose words have meanings
    epochs: ClassVar[tuple[int, int, int]] = (5, 200, 20_000)  # and the fewest and most updates
    batch_by_length: ClassVar[bool] = False
    separator: ClassVar[str] = " "  # between input symbols
    output_separator: ClassVar[str] = ""  # between written symbols

    @property
    def is_for_memorising(self) -> bool:
        return self.held_out is None

    @property
    def scored(self) -> Examples:
        return self.train if self.held_out is None else self.held_out

    @property
    def blueprint(self) -> Blueprint:
        inputs = len(self.words) or self.train.x.values.shape[1]
        outputs = len(self.labels) or 1
        return Blueprint(
            self.shape, inputs, bool(self.words), outputs, not self.labels, self.seldom
        )

    def default_steps(self, batch: int) -> int:
        """How long to train where `steps` is unset."""
        epochs, fewest, most = self.epochs
        return int(np.clip(epochs * len(self.train) // batch, fewest, most))

    def score(self, outputs: Array, batch: Batch) -> tuple[Array, Array]:
        """For each row, its points and the number of answers that they are shared among."""
        asked = batch.y >= 0
        right = outputs.argmax(axis=-2) == batch.y
        if self.shape == "last":
            return right, asked
        if self.blueprint.writes:
            # Right at every step given the true past is the same as right when decoded greedily.
            return (right | ~asked).all(axis=0), asked[0]
        return right.sum(axis=0), asked.sum(axis=0)

    @cached_property
    def naive_baselines(self) -> list[Baseline]:
        """What a model has to beat, on each held-out row. The first one scores `baseline`."""
        return [Baseline(self.baseline_name, self.naive_score())]

    def naive_score(self) -> Tally:
        y = self.scored.y
        if self.blueprint.numeric:
            return self.always(0.0)
        if self.blueprint.writes and isinstance(y, Sequences):
            return commonest_label(y.numbered()[None])
        return commonest_label(self.scored.labels())

    def always(self, number: float) -> Tally:
        """The score of a model whose output is always this number."""
        batch = self.scored.batch(np.arange(len(self.scored)))
        return Tally(*self.score(np.full_like(batch.y, number)[..., None, :], batch))

    @property
    def originals(self) -> Array | None:
        """Where held-out rows may be copies of each other: a number for each different one."""
        return None

    @property
    def mismatched(self) -> Examples | None:
        """Where the loss may decide the verdict: the held-out answers, with shuffled inputs."""
        return None

    def recalls(self, scores: Tally) -> dict[str, float]:
        if not self._names_a_class:
            return {}
        y = self.scored.labels()[0]
        rows, right = np.bincount(y, minlength=len(self.labels)), np.bincount(y, scores.points)
        if rows.max() <= UNEQUAL * rows.min():
            return {}
        return {self.labels[k]: float(right[k] / rows[k]) for k in np.flatnonzero(rows)}

    def obstacle(self) -> str | None:
        if not self._names_a_class:
            return None
        counts = np.bincount(self.train.labels()[0])
        if counts.max() < ONE_CLASS * counts.sum():
            return None
        label = shorten(_(self.labels[counts.argmax()]))
        if counts.max() == counts.sum():
            return _("It trains on one class only, so it learns to say “{label}”.", label=label)
        return _(
            "It trains on almost one class only: {count:,} of {rows:,} rows are “{label}”.",
            count=counts.max(),
            rows=counts.sum(),
            label=label,
        )

    def validation_error(self, losses: Tally, scores: Tally) -> float:
        """What the weights are chosen by, from their results on the validation rows."""
        return losses.mean

    def signal(self, x: Array) -> Array:
        """Something the task knows at each step of x, T x B, which a unit might follow."""
        raise NotImplementedError

    def example(self) -> str:
        """The input that a page opens on."""
        return self.write(self.scored.x[0])

    def read(self, text: str) -> Array:
        """What a user typed as one sequence: T symbols, or T x D numbers."""
        if not self.words:
            return self._read_rows(text)
        return self.symbols(self.split(text))

    def symbols(self, tokens: list[str]) -> Array:
        if unknown := [token for token in tokens if token.casefold() not in self._ids]:
            raise GatelabError(
                _(
                    "The model has never seen “{word}”. It knows: {words}.",
                    word=shorten(unknown[0]),
                    words=listing(self.words, most=60),
                )
            )
        return np.array([self._ids[token.casefold()] for token in tokens], np.int32)

    def warning(self, x: Array) -> str | None:
        """Why an answer to this input would mean little, if it would."""
        return None

    def split(self, text: str) -> list[str]:
        return text.split() if self.separator else list(text.strip())

    def write(self, x: Array) -> str:
        """The reverse of `read`."""
        if self.words:
            return self.separator.join(self.tokens(x))
        return json.dumps(x.astype(float).round(4).tolist())

    def tokens(self, x: Array) -> list[str]:
        """A short name for each step of one sequence."""
        if self.words:
            return [self.words[symbol] for symbol in x]
        return [" ".join(f"{value:.2f}" for value in row[:3]) + " …" * (len(row) > 3) for row in x]

    def spell(self, symbols: Array) -> str:
        """Written symbols as text."""
        return self.output_separator.join(self.labels[symbol] for symbol in symbols)

    def number(self, output: float, x: Array) -> float:
        """A numeric answer to x, in the user's own units."""
        return output

    def pack(self) -> tuple[dict[str, Any], dict[str, Array]]:
        info = {name: getattr(self, name) for name in ("baseline", "words", "labels", "facts")}
        arrays: dict[str, Array] = {}
        for name in SIDES:
            if (examples := getattr(self, name)) is not None:
                arrays |= examples.pack(name)
        return info, arrays

    @classmethod
    def unpack(cls, info: dict[str, Any], arrays: dict[str, Array]) -> Self:
        sides = {
            name: Examples.unpack(arrays, name) for name in SIDES if f"{name}.x.values" in arrays
        }
        task = cls(
            sides["train"],
            sides.get("held_out"),
            float(info["baseline"]),
            tuple(map(str, info["words"])),
            tuple(map(str, info["labels"])),
            dict(info["facts"]),
            sides.get("validation"),
        )
        for examples in sides.values():
            y = examples.answers
            for values, names in ((examples.x.values, task.words), (y, task.labels)):
                if names and not -1 <= values.min() <= values.max() < len(names):
                    raise ValueError("a symbol lies outside the vocabulary")
            if task._names_a_class and (y.dtype.kind != "i" or y.min() < 0):
                raise ValueError("a row has no class")
        return task

    @property
    def _names_a_class(self) -> bool:
        return self.shape == "last" and bool(self.labels)

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {word.casefold(): k for k, word in enumerate(self.words)}

    def _read_rows(self, text: str) -> Array:
        try:
            return np.array(json.loads(text), np.float64)
        except (ValueError, TypeError, OverflowError, RecursionError):
            raise GatelabError(
                _(
                    "The input must be a JSON list of rows of numbers, such as {example}.",
                    example=shorten(self.write(self.scored.x[0][:2]), 80),
                )
            ) from None


def generators(seed: int) -> tuple[np.random.Generator, np.random.Generator]:
    """Separate streams for training and held-out rows, so that neither depends on the other."""
    return np.random.default_rng([seed, 10]), np.random.default_rng([seed, 11])


def commonest_share(labels: Array) -> float:
    """The accuracy of always giving the commonest answer."""
    asked = labels[labels >= 0]
    return float(np.bincount(asked).max() / asked.size)


def check_length(length: int, least: int) -> None:
    if length < least:
        raise GatelabError(
            _(
                "This task needs a length of at least {least}, not {length}.",
                least=least,
                length=length,
            )
        )


def check_size(rows: int, length: int, features: int = 1) -> None:
    if rows * length * features > MAX_GENERATED_NUMBERS:
        raise GatelabError(
            _(
                "This dataset would hold {count:,} numbers, and the limit is {limit:,}. "
                "Lower the samples, the length or the features.",
                count=rows * length * features,
                limit=MAX_GENERATED_NUMBERS,
            )
        )
