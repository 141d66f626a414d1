"""What happened, in a sentence computed from the run. outcomes.py has the rules."""

from collections.abc import Mapping
from typing import NamedTuple

from .learning import Task
from .messages import N_, _, format_number, listing, shorten
from .outcomes import Outcome, Record, beats, is_overfit, outcome_of, rival_of
from .run import Run
from .threads import one_thread

AT_CHANCE = N_("Still at chance: no real gain on the baseline of {baseline} ({name}).")
BEHIND = N_("No better than the baseline of {baseline} ({name}).")
LEARNT = N_("Learnt: on unseen data it beats the baseline of {baseline} ({name}).")
BY_LOSS = {
    "learnt": N_(
        "Learnt, judging by the held-out loss, since many answers may be right: {model} against "
        "{baseline} ({name})."
    ),
    "partial": N_(
        "Partly learnt. Many answers may be right, so judge by the held-out loss: {model} beats "
        "{baseline} ({name}). But shuffled inputs do as well: it knows what answers look like, "
        "not how they depend on the input."
    ),
}
PARTIAL = N_("Partly learnt: better than the baseline of {baseline}, but short of {goal}.")
PARTLY_MEMORISED = N_(
    "Partly memorised: the training loss fell from {first:.2f} to {last:.2f}, "
    "but the held-out loss is {held_out:.2f}."
)
MEMORISED_AT_CHANCE = N_(
    "Memorised, not learnt: the training loss fell from {first:.2f} to {last:.2f}, "
    "but the held-out score stays at chance."
)
MEMORISED_BEHIND = N_(
    "Memorised, not learnt: the training loss fell from {first:.2f} to {last:.2f}, but on "
    "held-out data it is no better than the baseline of {baseline} ({name})."
)
UNSURE = N_(
    "Too few rows to tell: on {rows:,} different held-out rows, {model} against the baseline of "
    "{baseline} ({name}) could be luck."
)
LOSES = N_("The network loses to {name}: {score} on the same rows.")
HOLDS = N_("On the same rows, {name} gets {score}.")
BLOWN_UP = 2  # times the first training loss
FAR = 20  # times the preset's own learning rate


class Verdict(NamedTuple):
    outcome: Outcome
    sentence: str


def format_score(task: Task, score: float) -> str:
    if not task.is_share:
        return format_number(score)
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
    sentences += [_recalls(history[-1]), _kept(history[-1])]
    return Verdict(outcome, " ".join(filter(None, sentences)))


def beside_classical(task: Task, score: float, classical: Mapping[str, float]) -> str:
    """What classical methods score on the same rows, and whether the network loses to one."""
    sign, sentences = 1 if task.higher_is_better else -1, []
    for name, theirs in classical.items():
        written = format_score(task, theirs)
        loses = sign * theirs > sign * score and written != format_score(task, score)
        sentences.append(_(LOSES if loses else HOLDS, name=_(name), score=written))
    return " ".join(sentences)


def classical_scores(task: Task) -> dict[str, float]:
    """This fits the methods, which may take seconds."""
    with one_thread():
        return {each.name: each.tally.mean for each in task.classical_baselines}


def _finding(run: Run, outcome: Outcome, history: list[Record], ended: bool) -> str:
    task, now = run.task, history[-1]
    if outcome == "memorised" and task.is_for_memorising:
        return _("Memorised. There is no held-out set, so this says nothing about new inputs.")
    if not now.comparisons:
        return _("This point was saved without a test against the baseline. See the run's end.")
    rival = rival_of(task, now, ended)
    if outcome == "memorised" and beats(rival, ended):
        return _(PARTLY_MEMORISED, first=history[0].loss, last=now.loss, held_out=now.held_out_loss)
    if rival.is_loss:
        return _by_loss(now, outcome)
    sentence = {
        "learnt": LEARNT,
        "partial": PARTIAL,
        "unsure": UNSURE,
        "chance": AT_CHANCE if task.is_share else BEHIND,
        "memorised": MEMORISED_AT_CHANCE if task.is_share else MEMORISED_BEHIND,
    }[outcome]
    scores = {"model": rival.model, "baseline": rival.baseline, "goal": run.preset.goal or 0}
    written = {key: format_score(task, score) for key, score in scores.items()}
    losses = {"first": history[0].loss, "last": now.loss}
    return _(sentence, name=_(rival.name), rows=rival.rows, **written, **losses)


def _by_loss(now: Record, outcome: Outcome) -> str:
    first = next(each for each in now.comparisons if each.is_loss)
    losses = {"model": f"{first.model:.3g}", "baseline": f"{first.baseline:.3g}"}
    return _(BY_LOSS[outcome], name=_(first.name), **losses)


def _advice(run: Run, outcome: Outcome, history: list[Record]) -> str | None:
    """The likeliest cause of a run that has not learnt, and what to try."""
    task, preset = run.task, run.preset
    if cause := _wrong_rate(run, history):
        return cause
    if task.is_for_memorising and outcome == "memorised":
        return None
    if outcome == "partial":  # without a goal it was judged by the loss, and is explained
        return _("Try more updates or more hidden units.") if preset.goal else None
    if preset.advice:
        return " ".join(filter(None, [task.obstacle(), _(preset.advice)]))
    if cause := task.obstacle():
        return cause
    if outcome in ("memorised", "unsure"):
        return _("Try more data.")
    if run.learner.advice:
        return _(run.learner.advice)
    if (kept := history[-1].kept_step) is not None and kept < run.steps / 2:
        return _("Longer training did not help: the data may hold nothing more to learn.")
    return _("Try training for longer, or another learning rate.")


def _wrong_rate(run: Run, history: list[Record]) -> str | None:
    lr, usual = run.settings.lr, run.preset.usual_rate
    first, peak = history[0].loss, max(record.loss for record in history)
    if (lr > usual and peak > BLOWN_UP * first) or (lr >= FAR * usual and peak > first):
        return _(
            "The learning rate is too high: the loss rose from {first:.2f} to {peak:.3g}. "
            "Try one well below {lr:g}.",
            first=first,
            peak=peak,
            lr=lr,
        )
    if lr <= usual / FAR:
        return _("The learning rate is very low. Try one nearer to {usual:g}.", usual=usual)
    return None


def _also_memorising(history: list[Record]) -> str | None:
    best = min(history, key=lambda record: record.held_out_loss)
    if not is_overfit(history) or history[-1].held_out_loss <= 1.25 * best.held_out_loss:
        return None
    return _(
        "It is also memorising: the held-out loss was lowest at update {step:,}.", step=best.step
    )


def _recalls(now: Record) -> str | None:
    """The worst first: a good score can hide a small class that is never found."""
    found = sorted(now.recalls.items(), key=lambda item: item[1])
    shares = [f"{shorten(_(label), 24)} {recall:.0%}" for label, recall in found]
    if not shares:
        return None
    return _(
        "The classes are unequal. Recall, the share of each that it finds: {shares}.",
        shares=listing(shares, most=12),
    )


def _kept(now: Record) -> str | None:
    if now.kept_step in (None, now.step):
        return None
    if now.kept_step == 0:
        return _("The untrained weights are kept: none did clearly better on the validation rows.")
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
            "Diverged after update {step:,}: the loss or its gradient overflowed.", step=run.step
        )
    else:
        cause = _(
            "Diverged at update {step:,}: the loss shot up from {first:.2f} to {last:.3g}.",
            step=run.step,
            first=run.progress.first_loss,
            last=run.progress.last_loss,
        )
    return f"{cause} {advice}"
