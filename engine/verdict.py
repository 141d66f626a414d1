"""What happened, in a sentence computed from the run. outcomes.py has the rules."""

from collections.abc import Mapping
from typing import NamedTuple

from .baselines import Comparison
from .learning import Task
from .messages import N_, _
from .outcomes import Outcome, Record, beats, is_overfit, outcome_of, rival_of
from .run import Run

AT_CHANCE = N_("Still at chance: no real gain on the baseline of {baseline} ({name}).")
BEHIND = N_("No better than the baseline of {baseline} ({name}).")
LEARNT = N_("Learnt: on unseen data it beats the baseline of {baseline} ({name}).")
LEARNT_BY_LOSS = N_(
    "Learnt, judging by the held-out loss, since many answers may be right: {model} against "
    "{baseline} ({name})."
)
PARTIAL = N_("Partly learnt: better than the baseline of {baseline}, but short of {goal}.")
UNSURE = N_(
    "Too few rows to tell: on {rows:,} held-out rows, {model} against the baseline of {baseline} "
    "({name}) could be luck."
)
LOSES = N_("The network loses to {name}: {score} on the same rows.")
HOLDS = N_("On the same rows, {name} gets {score}.")
BLOWN_UP = 2  # a training loss this many times the first one shows a rate that is too high


class Verdict(NamedTuple):
    outcome: Outcome
    sentence: str


def format_score(task: Task, score: float) -> str:
    if not task.is_share:
        return f"{score:.4g}"
    return "100%" if score == 1 else f"{min(score, 0.999):.1%}"  # one mistake is not 100%


def judge(run: Run, place: int | None = None) -> Verdict:
    """The verdict at one of the run's records; by default the latest."""
    history, status = run.up_to(place)
    outcome = outcome_of(run.task, run.preset.goal, history, status)
    if outcome == "diverged":
        return Verdict(outcome, _why_diverged(run))
    if outcome == "untrained":
        return Verdict(outcome, _("Untrained: the weights are random. Press Train."))
    sentences: list[str | None] = [_finding(run, outcome, history, status == "finished")]
    if outcome == "learnt":
        sentences.append(_also_memorising(history))
    elif status == "finished":
        sentences.append(_advice(run, outcome, history))
    sentences.append(_kept(history[-1]))
    return Verdict(outcome, " ".join(filter(None, sentences)))


def beside_classical(task: Task, score: float, classical: Mapping[str, float]) -> str:
    """What classical methods score on the same rows, and whether the network loses to one."""
    sign = 1 if task.higher_is_better else -1
    return " ".join(
        _(
            LOSES if sign * theirs > sign * score else HOLDS,
            name=_(name),
            score=format_score(task, theirs),
        )
        for name, theirs in classical.items()
    )


def _finding(run: Run, outcome: Outcome, history: list[Record], ended: bool) -> str:
    task, now = run.task, history[-1]
    if outcome == "memorised" and task.is_for_memorising:
        return _("Memorised. There is no held-out set, so this says nothing about new inputs.")
    if not now.comparisons:
        return _("This point was saved without a test against the baseline. See the run's end.")
    rival = rival_of(task, now, ended)
    if outcome == "memorised":
        return _memorised(history, beats(rival, ended))
    sentence = {
        "learnt": LEARNT_BY_LOSS if rival.is_loss else LEARNT,
        "partial": PARTIAL,
        "unsure": UNSURE,
        "chance": AT_CHANCE if task.is_share else BEHIND,
    }[outcome]
    return _(sentence, goal=format_score(task, run.preset.goal or 0), **_figures(task, rival))


def _figures(task: Task, rival: Comparison) -> dict[str, object]:
    model, baseline = (
        f"{figure:.3g}" if rival.is_loss else format_score(task, figure)
        for figure in (rival.model, rival.baseline)
    )
    return {"name": _(rival.name), "rows": rival.rows, "model": model, "baseline": baseline}


def _memorised(history: list[Record], beats_baseline: bool) -> str:
    now = history[-1]
    losses = {"first": history[0].loss, "last": now.loss}
    if beats_baseline:
        return _(
            "Partly memorised: the training loss fell from {first:.2f} to {last:.2f}, "
            "but the held-out loss is {held_out:.2f}.",
            held_out=now.held_out_loss,
            **losses,
        )
    return _(
        "Memorised, not learnt: the training loss fell from {first:.2f} to {last:.2f}, "
        "but the held-out score stays at chance.",
        **losses,
    )


def _advice(run: Run, outcome: Outcome, history: list[Record]) -> str | None:
    """The likeliest cause of a run that has not learnt, and what to try."""
    peak = max(record.loss for record in history)
    if peak > BLOWN_UP * history[0].loss:
        return _(
            "The learning rate is too high: the loss rose from {first:.2f} to {peak:.3g}. "
            "Try one well below {lr:g}.",
            first=history[0].loss,
            peak=peak,
            lr=run.settings.lr,
        )
    if run.task.is_for_memorising and outcome == "memorised":
        return None
    if obstacle := run.task.obstacle():
        return obstacle
    if outcome in ("memorised", "unsure"):
        return _("Try more data.")
    if outcome == "partial":
        return _("Try more updates or more hidden units.")
    return _("Try training for longer, or another learning rate.")


def _also_memorising(history: list[Record]) -> str | None:
    best = min(history, key=lambda record: record.held_out_loss)
    if not is_overfit(history) or history[-1].held_out_loss <= 1.25 * best.held_out_loss:
        return None
    return _(
        "It is also memorising: the held-out loss was lowest at update {step:,}.", step=best.step
    )


def _kept(now: Record) -> str | None:
    if now.kept_step in (None, now.step):
        return None
    return _(
        "The weights of update {step:,} are kept: they did best on the validation rows.",
        step=now.kept_step,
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
