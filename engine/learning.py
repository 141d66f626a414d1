"""What a run needs of a task and of the model that learns it, recurrent or word2vec."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from .baselines import Baseline, Comparison, Tally, compare
from .data.source import Source
from .messages import N_, GatelabError, _

Array = np.ndarray
NO_ROWS = Tally.of(np.zeros(0))
NO_GATES = N_("This run has word vectors, but no gates.")


class Evaluation(NamedTuple):
    """A model on held-out rows, and the naive baselines on the same rows."""

    loss: float
    score: float
    losses: Tally = NO_ROWS
    scores: Tally = NO_ROWS
    baselines: Sequence[Baseline] = ()
    originals: Array | None = None  # for each row, a number that only its copies share

    @classmethod
    def of(cls, losses: Tally, scores: Tally, baselines: Sequence[Baseline]) -> "Evaluation":
        return cls(losses.mean, scores.mean, losses, scores, baselines)

    def comparisons(self, task: "Task") -> tuple[Comparison, ...]:
        dependence = task.rows_depend, self.originals
        return tuple(
            compare(self.losses, each, False, *dependence)
            if each.is_loss
            else compare(self.scores, each, task.higher_is_better, *dependence)
            for each in self.baselines
        )


class Shared:
    """For objects whose cached properties one thread may fill while another pickles them."""

    def __getstate__(self) -> dict[str, Any]:
        return vars(self).copy()


class Task(Shared, ABC):
    """The data of a run: rows to train on, rows held out, and the baseline to beat.

    A task never changes once it is made, so many runs can share it.
    """

    score_name: ClassVar[str]  # marked with N_, and in English in JSON
    baseline_name: ClassVar[str] = N_("baseline")  # what scores that without learning
    higher_is_better: ClassVar[bool] = True
    is_share: ClassVar[bool] = False  # whether the score is a share from 0 to 1
    rows_depend: ClassVar[bool] = False  # whether neighbouring held-out rows share their luck
    is_trainable: ClassVar[bool] = True  # not so where a model came without its data
    takes_files: ClassVar[bool] = False
    reads_seed: ClassVar[bool] = True  # if not, runs of all seeds can share the one task
    corpora: ClassVar[tuple[str, ...]] = ()  # what the `corpus` setting may name
    data_settings: ClassVar[tuple[str, ...]] = ()  # beside the seed, all that `make` reads
    baseline: float

    def __init_subclass__(cls) -> None:
        if cls.takes_files and "encoding" not in cls.data_settings:  # it comes with the file
            cls.data_settings += ("encoding",)

    @classmethod
    @abstractmethod
    def make(cls, settings: Any, data: Source | None, test: Source | None) -> Self:
        """Generate the data, or read it from the shipped or the user's files."""

    @abstractmethod
    def pack(self) -> tuple[dict[str, Any], dict[str, Array]]:
        """The whole task as JSON and arrays, so that a saved run needs no other file."""

    @classmethod
    @abstractmethod
    def unpack(cls, info: dict[str, Any], arrays: dict[str, Array]) -> Self:
        """The reverse of `pack`. Raises ValueError where the parts do not fit together."""

    @property
    def is_for_memorising(self) -> bool:
        """Whether the task holds nothing out on purpose, and is scored on its training data."""
        return False

    @property
    def from_file(self) -> bool:
        """Whether it was made from a user's file, and so cannot be made again from settings."""
        return False

    @property
    def classical_baselines(self) -> list[Baseline]:
        """Methods that also learn, to show beside the score. They may take seconds to fit."""
        return []

    def recalls(self, scores: Tally) -> dict[str, float]:
        """The share of each class's held-out rows that are right, where classes are unequal."""
        return {}

    def obstacle(self) -> str | None:
        """What in the data stands in the way of learning, if anything does, and what to do."""
        return None

    def other_scores(self, score: float) -> dict[str, Any]:
        """The same score in other terms, for a run's JSON."""
        return {}

    def summary(self) -> dict[str, Any]:
        """What this task adds to a run's JSON."""
        return {}

    def notes(self) -> list[str]:
        """Sentences on how the data was read, and on everything that was dropped or cut."""
        return []


class Learner(ABC):
    """A model in training.

    Its `state` and a step's number decide that step in full. That is what lets a run be paused,
    saved or moved to another process and still come out the same.
    """

    state: Array  # the weights and all else that training changes; only ever written in place
    steps: int  # in the whole run
    parameters: int
    working_bytes: int  # an upper estimate of the memory that a step takes
    advice: str | None = None  # marked with N_: what to try, if not more training
    gradient_norm: float = float("nan")  # of the latest step, before clipping
    compiler_failed = False  # known after `compile`: it trains in plain NumPy

    @abstractmethod
    def __init__(self, task: Any, settings: Any) -> None:
        """An untrained model. Refuses settings that cannot work or would not fit in memory."""

    @classmethod
    def unread_settings(cls, task: Any) -> set[str]:
        """Those of its settings that mean nothing for this kind of task."""
        return set()

    def prepare(self) -> None:  # noqa: B027
        """Any slow work on the first weights, which a restored run can do without."""

    def compile(self) -> None:  # noqa: B027
        """Get ready to train at full speed. The first time ever, this takes some seconds."""

    @abstractmethod
    def train_step(self, step: int) -> float:
        """Make update number `step` (from 0) and return the loss before it.

        Where the loss or its gradient is not finite, returns NaN and leaves the weights finite.
        """

    @abstractmethod
    def first_loss(self) -> float:
        """The training loss of the untrained model, where the curve starts."""

    @abstractmethod
    def evaluate(self, share: float | None = None) -> Evaluation:
        """Loss and score on the held-out rows.

        With `share`, on a fixed sample that costs about that share of the whole run's training.
        """

    def validate(self) -> float | None:
        """The error on validation rows, if there are any. A run ends where that was lowest."""
        return None

    def keep_weights(self) -> None:
        """Copy the weights to a spare part of `state`. Only needed by a model that validates."""
        raise NotImplementedError

    def return_to_kept(self) -> None:
        raise NotImplementedError

    @abstractmethod
    def snapshot(self) -> Array:
        """A copy of the weights that the charts draw. Always of the same size."""

    # A model answers those of these questions that it can.

    def inspect(self, given: Any, force: Any, snapshot: Array | None, *sampling: Any) -> Any:
        raise GatelabError(_(NO_GATES))

    def gradients(self, given: Any, target: Any, force: Any) -> Any:
        raise GatelabError(_(NO_GATES))

    def export_facts(self) -> dict[str, Any]:
        """What its weights do not tell: what it reads, and what it answers."""
        return {}

    def state_dict(self) -> dict[str, Array]:
        raise GatelabError(_(NO_GATES))

    def forecast(self, horizon: int | None = None, snapshot: Array | None = None) -> Any:
        raise GatelabError(_("Only a run of the forecast preset can forecast."))

    def vectors(self, snapshot: Array | None = None) -> Any:
        raise GatelabError(_("This is a recurrent run: it has gates, but no word vectors."))
