"""What happened, in a sentence computed from the run."""

from typing import Literal, NamedTuple

from .learning import Task
from .messages import N_, _
from .run import Record, Run

Outcome = Literal["untrained", "diverged", "memorised", "learnt", "chance", "partial"]

AT_CHANCE = N_("Still at chance: no real gain on the baseline of {baseline} ({name}).")
BEHIND = N_("No better than the baseline of {baseline} ({name}).")


class Verdict(NamedTuple):
    outcome: Outcome
    sentence: str


def format_score(task: Task, score: float) -> str:
    if not task.is_share:
        return f"{score:.4g}"
    return "100%" if score == 1 else f"{min(score, 0.999):.1%}"  # one mistake is not 100%


def judge(run: Run, place: int | None = None) -> Verdict:
    """The verdict at one of the run's records; by default the latest."""
    history = run.history if place is None else run.history[: place + 1]
    ended = run.ended and len(history) == len(run.history)
    now, task = history[-1], run.task
    if ended and run.status == "diverged":
        return Verdict("diverged", _why_diverged(run))
    if now.step == 0:
        return Verdict("untrained", _("Untrained: the weights are random. Press Train."))
    if _reached_goal(run, now):
        return _learnt(run, history)
    if _is_overfit(history) and (ended or not _beats_baseline(task, now)):
        return Verdict("memorised", _memorised(task, history))
    if not _beats_baseline(task, now):
        sentence = _(
            AT_CHANCE if task.is_share else BEHIND,
            baseline=format_score(task, task.baseline),
            name=_(task.baseline_name),
        )
        advice = _("Try training for longer, or another learning rate.")
        return Verdict("chance", f"{sentence} {advice}" if ended else sentence)
    sentence = _(
        "Partly learnt: better than the baseline of {baseline}, but short of {goal}.",
        baseline=format_score(task, task.baseline),
        goal=format_score(task, run.preset.goal or 0),
    )
    advice = _("Try more steps or more hidden units.")
    return Verdict("partial", f"{sentence} {advice}" if ended else sentence)


def _beats_baseline(task: Task, now: Record) -> bool:
    if task.is_share:  # by more than luck would
        return now.score - task.baseline > 0.1 * (1 - task.baseline)
    return now.score > task.baseline if task.higher_is_better else now.score < task.baseline


def _reached_goal(run: Run, now: Record) -> bool:
    goal, task = run.preset.goal, run.task
    if not _beats_baseline(task, now):
        return False
    return goal is None or (now.score >= goal if task.higher_is_better else now.score <= goal)


def _is_overfit(history: list[Record]) -> bool:
    now = history[-1]
    return now.loss < 0.6 * history[0].loss and now.held_out_loss > 2 * now.loss + 0.15


def _learnt(run: Run, history: list[Record]) -> Verdict:
    if run.task.is_for_memorising:
        return Verdict(
            "memorised",
            _("Memorised. There is no held-out set, so this says nothing about new inputs."),
        )
    sentence = _(
        "Learnt: on unseen data it beats the baseline of {baseline} ({name}).",
        name=_(run.task.baseline_name),
        baseline=format_score(run.task, run.task.baseline),
    )
    best = min(history, key=lambda record: record.held_out_loss)
    if _is_overfit(history) and history[-1].held_out_loss > 1.25 * best.held_out_loss:
        advice = _(
            "It is also memorising: the held-out loss was lowest at step {step:,}.",
            step=best.step,
        )
        return Verdict("learnt", f"{sentence} {advice}")
    return Verdict("learnt", sentence)


def _memorised(task: Task, history: list[Record]) -> str:
    now = history[-1]
    losses = {"first": history[0].loss, "last": now.loss}
    if _beats_baseline(task, now):
        return _(
            "Partly memorised: the training loss fell from {first:.2f} to {last:.2f}, "
            "but the held-out loss is {held_out:.2f}. Try more data.",
            held_out=now.held_out_loss,
            **losses,
        )
    return _(
        "Memorised, not learnt: the training loss fell from {first:.2f} to {last:.2f}, "
        "but the held-out score stays at chance. Try more data.",
        **losses,
    )


def _why_diverged(run: Run) -> str:
    advice = _(
        "The last finite weights are kept. Try a learning rate well below {lr:g}.",
        lr=run.settings.lr,
    )
    if run.progress.last_loss is None:
        cause = _(
            "Diverged after step {step:,}: the loss or its gradient overflowed.", step=run.step
        )
    else:
        cause = _(
            "Diverged at step {step:,}: the loss shot up from {first:.2f} to {last:.3g}.",
            step=run.step,
            first=run.progress.first_loss,
            last=run.progress.last_loss,
        )
    return f"{cause} {advice}"
