"""The run: the one mutable thing. It trains any model, some steps at a time."""

import math
import time
from bisect import bisect_right
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Literal

import numpy as np

from . import run_file
from .files import write_file
from .jupyter import Displayed, displays, is_in_notebook
from .learning import Array, Evaluation, Task
from .messages import GatelabError, _
from .outcomes import Outcome, Record, outcome_of
from .presets import Preset
from .threads import one_thread

SNAPSHOT_BYTES = 48_000_000  # for all of a run's snapshots together
FEWEST_SNAPSHOTS = 4
WATCH_SHARE = 0.2  # of the training time, roughly, goes into the live held-out curve
BLOW_UP = 100  # a loss this many times the first one has diverged


@dataclass
class Progress:
    """How far a run has come. With the learner's state, all that it needs to go on."""

    step: int = 0
    status: Literal["stopped", "finished", "diverged"] = "stopped"
    first_loss: float = 0.0
    last_loss: float | None = None  # what a run diverged with; None where that was not finite
    seconds: float = 0.0
    loss_sum: float = 0.0  # these three count from the latest record
    losses: int = 0
    largest_norm: float = 0.0
    best_step: int | None = None  # these two are of the weights that did best on validation
    best_error: float | None = None


class Run(Displayed):
    shown_by = "show_run"

    def __init__(self, preset: Preset, settings: Any, task: Task, begin: bool = True) -> None:
        """Without `begin` there is no step 0 yet, for a run that is restored or only weighed."""
        self.preset, self.settings, self.task = preset, settings, task
        self.learner: Any = preset.model.learner(task, settings)
        self.steps = self.learner.steps
        self.snapshot_bytes = self.learner.snapshot().nbytes
        self.marks = snapshot_steps(self.steps, self.snapshot_bytes)
        self.history: list[Record] = []
        self.snapshots: list[Array] = []
        self.progress = Progress()
        self._is_compiled = False
        if begin:
            self.learner.prepare()
            with one_thread():
                self.progress.first_loss = self.learner.first_loss()
                self._record(self.progress.first_loss)

    def __repr__(self) -> str:
        return f"<Run {self.preset.name}: {self.status} at step {self.step} of {self.steps}>"

    @property
    def step(self) -> int:
        return self.progress.step

    @property
    def status(self) -> str:
        return self.progress.status

    @property
    def ended(self) -> bool:
        return self.status != "stopped"

    @property
    def score(self) -> float:
        """The present weights' score on all the held-out rows."""
        if self.ended:
            return self.history[-1].score
        with one_thread():
            return self.learner.evaluate().score

    def outcome(self, place: int | None = None) -> Outcome:
        """How the run stands at one of its records; by default the latest."""
        return outcome_of(self.task, self.preset.goal, *self.up_to(place))

    def up_to(self, place: int | None) -> tuple[list[Record], str]:
        """The records as far as one of them, and the run's status there."""
        history = self.history[: None if place is None else place + 1]
        is_last = len(history) == len(self.history)
        return history, self.status if is_last else "stopped"

    def advance(self, steps: int | None = None, seconds: float = math.inf) -> "Run":
        """Train to the end, or for so many steps or seconds. The result never depends on these."""
        if steps is None and seconds == math.inf and is_in_notebook():
            displays().train_with_bar(self)
        until = self.steps if steps is None else min(self.steps, self.step + steps)
        if not self._is_compiled and not self.ended and self.step < until:
            self.learner.compile()  # before any clock starts
            self._is_compiled = True
        deadline = time.perf_counter() + seconds
        with one_thread(), np.errstate(all="ignore"):  # an overflow shows in the loss
            while not self.ended and self.step < until:
                if self.step == 0:
                    self._keep_if_best()
                mark = self.marks[bisect_right(self.marks, self.step)]
                self._train(min(mark, until), deadline)
                if self.step == mark and not self.ended:
                    self._keep_if_best()
                if self.step == self.steps and not self.ended:
                    self._finish()
                if self.step == mark or self.ended:
                    self._record_stretch()
                if time.perf_counter() > deadline:
                    break
        return self

    def checkpoint(self) -> tuple[Progress, Array]:
        return replace(self.progress), self.learner.state.copy()

    def restore(self, progress: Progress, state: Array) -> None:
        self.progress = replace(progress)
        self.learner.state[...] = state

    def finish_import(self) -> None:
        """For weights that were trained elsewhere: one snapshot of them, and no curves."""
        self.progress.status = "finished"
        self.history = [Record(0, math.nan, math.nan, math.nan)]
        self.snapshots = [self.learner.snapshot()]

    def compare_latest(self) -> None:
        """Compare with the baselines, where the latest record was saved without that."""
        with one_thread():
            self.history[-1] = self._tested(self.history[-1], self._evaluate())

    def summary(self) -> dict[str, Any]:
        ahead = {"forecast": self.forecast().as_json()} if self.preset.uses("horizon") else {}
        return self.results() | {"baselines": self.baselines()} | ahead

    def baselines(self) -> dict[str, float]:
        """What simpler methods score on the held-out rows. The classical ones may take seconds."""
        with one_thread():
            found = [*self.learner.evaluate().baselines, *self.task.classical_baselines]
        return {each.name: each.tally.mean for each in found if not each.is_loss}

    def results(self) -> dict[str, Any]:
        return {
            "preset": self.preset.name,
            "settings": self.settings.model_dump(),
            "status": self.status,
            "outcome": self.outcome(),
            "steps": self.step,
            "kept_step": self.history[-1].kept_step,
            "loss": self.history[-1].loss,
            "score": (score := self.score),
            **self.task.other_scores(score),
            "recalls": self.history[-1].recalls,
            "score_name": self.task.score_name,
            "higher_is_better": self.task.higher_is_better,
            "baseline": self.task.baseline,
            "parameters": self.learner.parameters,
            "train_seconds": self.progress.seconds,
            **self.task.summary(),
        }

    def inspect(
        self,
        given: Any,
        force: Any = None,
        temperature: float = 0.0,
        seed: int = 0,
        snapshot: int | None = None,
    ) -> Any:
        """The model's `Reading` of text or of rows of numbers: its answer, and all its gates."""
        if snapshot is not None and not -len(self.snapshots) <= snapshot < len(self.snapshots):
            raise GatelabError(_("This run has only {count} snapshots.", count=len(self.snapshots)))
        weights = None if snapshot is None else self.snapshots[snapshot]
        return self.learner.inspect(given, force, weights, temperature, seed)

    def trace(self, given: Any, force: Any = None) -> Any:
        """The first layer's gates and states, each timesteps x units."""
        return self.inspect(given, force).layers[0]

    def gradients(self, given: Any, target: Any, force: Any = None) -> Any:
        """The gradient of the loss on one input for the first layer's states and sums."""
        return self.learner.gradients(given, target, force)

    def forecast(self, horizon: int | None = None) -> Any:
        """An `Outlook`: the values after the end of the series; by default, as many as was set."""
        return self.learner.forecast(horizon)

    @property
    def vectors(self) -> Any:
        return self.learner.vectors()

    def save(self, path: str | Path) -> None:
        write_file(path, self.to_bytes())

    def to_bytes(self) -> bytes:
        about = {
            "preset": self.preset.name,
            "settings": self.settings.model_dump(),
            "progress": asdict(self.progress),
            "history": [asdict(record) for record in self.history],
        }
        arrays = {"state": self.learner.state, "snapshots": np.stack(self.snapshots)}
        return run_file.pack(run_file.Contents(about, arrays, *self.task.pack()))

    def _train(self, until: int, deadline: float) -> None:
        progress, learner = self.progress, self.learner
        ceiling = BLOW_UP * max(progress.first_loss, 1)
        began = now = time.perf_counter()
        while progress.step < until:
            loss = learner.train_step(progress.step)
            now = time.perf_counter()
            if math.isfinite(loss):
                progress.step += 1
                progress.losses += 1
                progress.loss_sum += loss
                progress.largest_norm = max(progress.largest_norm, learner.gradient_norm)
            if not loss <= ceiling:
                progress.status = "diverged"
                progress.last_loss = loss if math.isfinite(loss) else None
            if self.ended or now > deadline:
                break
        progress.seconds += now - began

    def _keep_if_best(self) -> None:
        progress, error = self.progress, self.learner.validate()
        if error is None or not math.isfinite(error):
            return
        if progress.best_error is None or error <= progress.best_error:
            progress.best_step, progress.best_error = self.step, error
            self.learner.keep_weights()

    def _finish(self) -> None:
        self.progress.status = "finished"
        if self.progress.best_step is not None:
            self.learner.return_to_kept()

    def _record_stretch(self) -> None:
        progress = self.progress
        if progress.losses:  # none where the first step after a record diverges
            self._record(progress.loss_sum / progress.losses, progress.largest_norm or None)
            progress.loss_sum, progress.losses, progress.largest_norm = 0.0, 0, 0.0

    def _record(self, loss: float, norm: float | None = None) -> None:
        held_out, seconds = self._evaluate(), self.progress.seconds
        record = Record(self.step, loss, held_out.loss, held_out.score, norm, seconds)
        self.history.append(self._tested(record, held_out))
        self.snapshots.append(self.learner.snapshot())

    def _evaluate(self) -> Evaluation:
        return self.learner.evaluate(None if self.ended else WATCH_SHARE / len(self.marks))

    def _tested(self, record: Record, held_out: Evaluation) -> Record:
        """With all that the verdict needs, so that showing it takes no further work."""
        if record.step > 0:
            record = replace(record, comparisons=held_out.comparisons(self.task))
        if self.status == "finished":
            recalls = self.task.recalls(held_out.scores)
            record = replace(record, recalls=recalls, kept_step=self.progress.best_step)
        return record


def snapshot_steps(steps: int, snapshot_bytes: int) -> list[int]:
    """A bounded set of steps from 0 to the last, denser early, when most is changing."""
    wanted = min(max(steps // 20, 80), 160)
    count = max(FEWEST_SNAPSHOTS, min(wanted, SNAPSHOT_BYTES // snapshot_bytes))
    spread = np.ceil(steps * np.linspace(0, 1, count) ** 2).astype(int)
    return sorted({*np.maximum(spread, np.minimum(np.arange(count), steps)).tolist()})
