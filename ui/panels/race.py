"""The memory race: how the contestants stand, and how far each can remember."""

from collections import defaultdict
from itertools import groupby
from typing import Any

import numpy as np

from gatelab.engine.messages import _, listing
from gatelab.ui.charts.race import Series, distance_chart, race_chart
from gatelab.ui.differences import differences, title_of
from gatelab.ui.live.html import Html, card, coloured, note, row, say, table, tag
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.contestants import (
    SEEDS,
    Contestant,
    contestants,
    distances,
    goal_of,
)
from gatelab.ui.panels.progress import score_title
from gatelab.ui.panels.truncation import truncation_remark

HEIGHT = 300


def standings(scene: Scene) -> Html:
    field, title = contestants(scene), score_title(scene)
    series = [Series.of(c.name, c.colour, c.steps, c.values("score")) for c in field]
    chart = race_chart(series, scene.task, goal_of(scene.run), max(r.steps for r in scene.runs))
    header = [_("Contestant"), _("Median"), _("Spread"), _("Succeeded"), _("Parameters")]
    return row(
        card(title, scene.chart("race", chart, HEIGHT, title)),
        card(
            _("What happened"),
            table(header, [_standing(contestant) for contestant in field]),
            say(
                " ".join([*verdict(field, scene.at_end), truncation_remark(scene, field[-1].runs)])
            ),
            _example(scene.task),
        ),
        widths=(1.1, 1),
    )


def verdict(field: list[Contestant], ended: bool) -> list[str]:
    run = field[0].runs[0]
    if not ended and len(field[0].steps) == 1:
        return [
            _(
                "Untrained. Press Train: each contestant trains {seeds} seeds, and a seed "
                "succeeds at {goal:.0%}. Lines are medians, and bands run from worst to best.",
                seeds=SEEDS,
                goal=goal_of(run),
            )
        ]
    said = _result(field, run.settings.length) if ended else [_so_far(field)]
    return said + [
        _(
            "{name} diverged in {count} of {seeds} seeds: lower its learning rate.",
            name=contestant.name,
            count=contestant.diverged,
            seeds=SEEDS,
        )
        for contestant in field
        if contestant.diverged
    ]


def by_distance(scene: Scene) -> Html:
    """Every ended run with a contestant's settings, from this race and from earlier ones."""
    length, goal = scene.settings.length, goal_of(scene.run)
    series = []
    for contestant in contestants(scene):
        scores = defaultdict(list)
        for settings, score in scene.results:
            if set(differences([settings, contestant.runs[0].settings])) <= {"length", "seed"}:
                scores[settings.length].append(score)
        series.append(Series.at(contestant.name, contestant.colour, scores))
    planned = distances(length)
    chart = distance_chart(series, scene.task, goal, sorted(planned.union(*(s.x for s in series))))
    title = _("Final score against distance")
    how = _(
        "Points appear as runs end: {seeds} seeds at the race's distance, and one at each of the "
        "others. Move the distance slider and train again to add more.",
        seeds=SEEDS,
    )
    return row(
        card(title, scene.chart("distance", chart, HEIGHT, title)),
        card(_("How far each remembers"), [_reach(s, goal) for s in series if s.x], note(how)),
        widths=(2, 1),
    )


def _example(task: Any) -> Html:
    """One held-out row, with what must be remembered in bold."""
    x, answer = task.scored.x[0], task.scored.y[0]
    if task.words:
        steps = [(word, word in task.labels) for word in task.tokens(x)]
    else:
        steps = [(token, bool(marker)) for token, (_value, marker) in zip(task.tokens(x), x)]
    shown: list[Any] = []
    for matters, stretch in groupby(steps, key=lambda step: step[1]):
        words = [word for word, _matters in stretch]
        text = " ".join(words if len(words) <= 5 else [*words[:2], "…", *words[-2:]])
        shown += [" ", coloured(text, None) if matters else text]
    answer = task.labels[answer] if task.labels else f"{answer:.2f}"
    return note(_("For example:"), shown, " → ", coloured(answer, None))


def _standing(contestant: Contestant) -> list[Any]:
    scores, won = contestant.scores, contestant.successes
    dots = tag(
        "span", coloured("●" * won + "○" * (SEEDS - won), contestant.colour), aria_hidden="true"
    )
    return [
        coloured(contestant.name, contestant.colour),
        coloured(f"{np.median(scores):.1%}", None),
        "–".join(dict.fromkeys(f"{score:.0%}" for score in (min(scores), max(scores)))),
        tag("span", dots, f" {won}/{SEEDS}", style="white-space:nowrap"),
        f"{contestant.runs[0].learner.parameters:,}",
    ]


def _so_far(field: list[Contestant]) -> str:
    if through := [c.name for c in field if c.successes > SEEDS / 2]:
        return _("Succeeding in most seeds so far: {names}.", names=listing(through))
    return _("So far, no contestant succeeds in most of its seeds.")


def _result(field: list[Contestant], distance: int) -> list[str]:
    most, fewest = max(c.successes for c in field), min(c.successes for c in field)
    if most == 0:
        advice = _("Try a shorter distance, more updates or a higher forget bias.")
        return [_("At distance {distance}, nobody succeeded.", distance=distance), advice]
    if fewest == SEEDS:
        return [
            _("At distance {distance}, everyone succeeded. Try a longer one.", distance=distance)
        ]
    said = [
        _(
            "Best at distance {distance}, with {most} of {seeds} seeds: {names}.",
            distance=distance,
            most=most,
            seeds=SEEDS,
            names=listing(c.name for c in field if c.successes == most),
        )
    ]
    # Where more than the cells differ, the result is no evidence about the cells.
    entered = [c.runs[0].settings for c in field]
    if unequal := [n for n in differences(entered) if n not in ("cell", "forget_bias")]:
        names = listing(title_of(entered[0], name) for name in unequal)
        unfair = _(
            "These settings differ, so the race does not tell which cell is best: {names}.",
            names=names,
        )
        return said + [unfair] * ("cell" in differences(entered))
    return said + _about_the_cells(field)


def _about_the_cells(field: list[Contestant]) -> list[str]:
    said = []
    plain = [c.successes for c in field if not c.cell.gates]
    gated = [c.successes for c in field if c.cell.gates]
    if plain and gated:
        if max(plain) > max(gated):
            said.append(_("The plain RNN won: gates are no guarantee."))
        elif max(plain) == max(gated):
            said.append(_("The plain RNN did as well as any cell with gates."))
        else:
            said.append(
                _("The plain RNN, which rewrites its whole state at each timestep, fell behind.")
            )
    with_belt = [c for c in field if c.cell.with_role("memory")]
    if failed := [c.name for c in with_belt if c.successes < SEEDS / 2]:
        said.append(
            _(
                "An LSTM can fail too, and here {names} did, in most seeds. "
                "See how far its gradient reaches before training.",
                names=listing(failed),
            )
        )
    return said


def _reach(series: Series, goal: float) -> Html:
    passed = [distance for distance, score in zip(series.x, series.median) if score >= goal]
    failed = [distance for distance in series.x if distance not in passed]
    return say(
        coloured(f"{series.name}:", series.colour),
        passed and [" ", _("Succeeds at {distances}.", distances=listing(passed))],
        failed and [" ", _("Fails at {distances}.", distances=listing(failed))],
    )
