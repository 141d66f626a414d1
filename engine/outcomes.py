"""A run's records, and the rules that say from them how it went. verdict.py has the words."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from .baselines import Comparison
from .learning import Task

Outcome = Literal["untrained", "diverged", "memorised", "learnt", "partial", "chance", "unsure"]

LEVEL = 0.025  # the most p that counts as a win; the usual 5% of a two-sided test
LEVEL_IN_TRAINING = 0.002  # a live curve is tested again and again, so luck gets many tries
ENOUGH_ROWS = 30  # with fewer, even a good model may well fail the test
WORTHWHILE = 0.1  # of the baseline's error


@dataclass(frozen=True)
class Record:
    """A point of the curves. Each has a snapshot."""

    step: int
    loss: float  # on the training batches since the record before
    held_out_loss: float
    score: float
    gradient_norm: float | None = None  # the largest since the record before, before clipping
    seconds: float = field(default=0.0, compare=False)  # of training so far
    comparisons: tuple[Comparison, ...] = ()  # with each naive baseline; none before training
    recalls: dict[str, float] = field(default_factory=dict, hash=False)  # at the end, by class
    kept_step: int | None = None  # at the end: the update whose weights validation chose


def outcome_of(task: Task, goal: float | None, history: Sequence[Record], status: str) -> Outcome:
    """`status` is the run's at the last of these records."""
    now, ended = history[-1], status != "stopped"
    if status == "diverged":
        return "diverged"
    if now.step == 0:
        return "untrained"
    if task.is_for_memorising and (goal is None or _reaches(task, now.score, goal)):
        return "memorised"
    if not now.comparisons:
        return "unsure"
    rival = rival_of(task, now, ended)
    wins = beats(rival, ended) and now.kept_step != 0  # untrained weights have learnt nothing
    if wins and (goal is None or _reaches(task, now.score, goal)):
        return "learnt"
    if rival.is_loss:
        return "partial"
    if not wins and _is_open(task, rival, ended):
        return "unsure"
    wins = wins and _lead(task, rival) > WORTHWHILE
    if is_overfit(history) and (ended or not wins):
        return "memorised"
    return "partial" if wins else "chance"


def rival_of(task: Task, now: Record, ended: bool) -> Comparison:
    """The baseline that decides: the best of those not beaten or, if all are, of them all.

    Where many answers are right, the score cannot show a gain. So at the end, a loss that beats
    its first baseline takes the score's place.
    """

    def best(comparisons: list[Comparison]) -> Comparison:
        return min(comparisons, key=lambda each: (beats(each, ended), _error(task, each)))

    by_score = best([each for each in now.comparisons if not each.is_loss])
    losses = [each for each in now.comparisons if each.is_loss]
    is_trained = ended and now.kept_step != 0
    if is_trained and losses and beats(losses[0], ended) and not beats(by_score, ended):
        return best(losses)
    return by_score


def beats(comparison: Comparison, ended: bool) -> bool:
    return comparison.p < (LEVEL if ended else LEVEL_IN_TRAINING)


def is_overfit(history: Sequence[Record]) -> bool:
    now = history[-1]
    went_back = now.kept_step not in (None, now.step)  # to weights that the training loss is not of
    return (
        not went_back
        and now.loss < 0.6 * history[0].loss
        and now.held_out_loss > 2 * now.loss + 0.15
    )


def _reaches(task: Task, score: float, goal: float) -> bool:
    return score >= goal if task.higher_is_better else score <= goal


def _is_open(task: Task, rival: Comparison, ended: bool) -> bool:
    """Whether more held-out rows might well show a win."""
    is_beaten = rival.p > 1 - LEVEL and rival.model != rival.baseline
    if not ended or is_beaten or task.is_for_memorising:
        return False
    return rival.rows < ENOUGH_ROWS or _lead(task, rival) > WORTHWHILE


def _error(task: Task, comparison: Comparison, of_model: bool = False) -> float:
    figure = comparison.model if of_model else comparison.baseline
    return 1 - figure if task.higher_is_better and not comparison.is_loss else figure


def _lead(task: Task, comparison: Comparison) -> float:
    """The share of the baseline's error that the model does away with."""
    theirs, ours = _error(task, comparison), _error(task, comparison, of_model=True)
    return (theirs - ours) / theirs if theirs > 0 else 0.0
