"""Gradients that vanish and gradients that explode, measured on real models."""

from collections.abc import Callable, Hashable
from typing import TypeVar

import numpy as np

from gatelab.engine.cells import GATELESS_CELL, USUAL_CELL
from gatelab.engine.learning import Array
from gatelab.engine.messages import _
from gatelab.engine.recurrent.learner import RecurrentLearner
from gatelab.engine.recurrent.reach import Descent, amplify, descend, gradient_by_distance
from gatelab.engine.run import Run
from gatelab.ui.charts.race import Series, gradient_chart, training_chart
from gatelab.ui.charts.style import BLUE, GOLD, GREY, PINK, PURPLE, RED, Figure, with_powers_of_ten
from gatelab.ui.live.controls import slider
from gatelab.ui.live.html import Html, bar, card, coloured, join, note, row, say
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.contestants import SEEDS, Contestant, contestants

T = TypeVar("T")
BIASES: dict[float | str, str] = {0: GREY, 1: GOLD, 3: PINK, "chrono": PURPLE}
QUICK = 1_500_000  # parameters x length over all runs: up to here, measuring keeps up with training
QUICK_LENGTH = 100
VANISHED, EXPLODED = 1e-3, 10
CLIP = 1.0
TRIAL = {"cell": GATELESS_CELL, "optimizer": "sgd", "lr": 0.1, "decay": False, "steps": 100}
HEIGHT = 240


def vanishing(scene: Scene) -> Html:
    """Untrained models come first: that is where a gradient that vanishes keeps them."""
    field, length = contestants(scene), scene.settings.length
    quick = length * sum(run.learner.parameters for run in scene.runs) <= QUICK
    place = scene.place if quick or not scene.playing else 0

    def measured(key: Hashable, compute: Callable[[], T]) -> T | None:
        key = (key, *(contestant.runs[0].settings for contestant in field))
        return scene.remember(key, compute) if quick else scene.later(key, compute)

    first = measured(("reach", 0), lambda: reaches(field, 0))
    now = measured(("reach", place), lambda: reaches(field, place))
    biases = measured("biases", lambda: _bias_reaches(scene))
    if not (first and biases):
        return note(_("Measuring the gradients…"))

    def chart(name: str, title: str, series: list[Series], remark: str) -> Html:
        figure = gradient_chart(series, [*first, *biases, *(now or ())])
        return card(
            title, scene.chart(name, figure, HEIGHT, title), say(_far_end(series), " ", remark)
        )

    if now and place:
        step = max(c.steps[min(place, len(c.steps) - 1)] for c in field)
        title = _("At update {step:,}", step=step)
        trained = chart("reach-now", title, now, _since(first, now))
    elif scene.place:
        waiting = _("These models are slow to measure, so the chart follows once training stops.")
        trained = card(_("After training"), say(waiting))
    else:
        trained = card(_("After training"), say(_("Press Train to see whether that changes.")))
    about = _(
        "An input can be learnt from only if the loss's gradient gets back to it. These lines show "
        "how much gets back to each input, where the last one gets 1."
    )
    rule = _("Each timestep back multiplies the belt's gradient by the forget gate.")
    return join(
        say(about),
        row(
            chart("reach", _("Before training"), first, _vanished(first)),
            trained,
            chart("biases", _("The LSTM before training, by forget bias"), biases, rule),
        ),
    )


def exploding(scene: Scene) -> Html:
    factor = round(2 * scene.real("scale", 1, 8, 5)) / 2
    measured = scene.remember if scene.settings.length <= QUICK_LENGTH else scene.later
    found = measured(("explosion", factor), lambda: _explosion(scene, factor))
    about = _("The first two charts show a separate plain RNN, trained twice with SGD.")
    controls = bar(
        slider(_("Multiply the recurrent weights U by"), "scale", factor, 1, 8, 0.5), note(about)
    )
    reach, free, clipped = found or ([], Descent([], []), Descent([], []))
    losses = [
        Series.of(name, colour, range(len(descent.losses)), [descent.losses])
        for name, colour, descent in ((_("not clipped"), RED, free), (_("clipped"), BLUE, clipped))
    ]
    charts = {
        "explosion": (_("Gradient against distance, before training"), gradient_chart(reach)),
        "clipping": (
            _("Training loss, with and without clipping"),
            training_chart(losses, len(clipped.losses) or 1, _("loss")),
        ),
        "norms": (_("The race's gradients before clipping (dotted: limit)"), _norm_chart(scene)),
    }
    cards = [
        card(title, scene.chart(name, chart, 225, title)) for name, (title, chart) in charts.items()
    ]
    caption = clipping_caption(reach[-1].median[-1], free, clipped) if found else ""
    return join(controls, row(*cards), say(caption or _("Measuring the gradients…")))


def clipping_caption(growth: float, free: Descent, clipped: Descent) -> str:
    if growth > EXPLODED:
        said = [
            _("The gradient explodes: it grows {size} times on its way back.", size=_size(growth))
        ]
    else:
        said = [_("The gradient does not explode: {size} of it gets back.", size=_size(growth))]
    if not (free.losses and clipped.losses):
        return " ".join([*said, _("It overflows at once, and clipping cannot mend that.")])
    if max(free.norms) <= CLIP:
        return " ".join([*said, _("Its norm never passes the limit, so clipping changes nothing.")])
    said.append(
        _(
            "Clipping cuts norms of up to {norm} down to {limit:g}, and keeps their direction. "
            "The loss then peaks at {clipped}, against {free} without it.",
            norm=_size(max(clipped.norms)),
            limit=CLIP,
            clipped=_size(max(clipped.losses)),
            free=_size(max(free.losses)),
        )
    )
    if len(free.losses) < len(clipped.losses):
        said.append(
            _("The run without clipping overflows at update {step}.", step=len(free.losses))
        )
    elif max(free.losses) < 2 * max(clipped.losses):
        said.append(_("So here it gains little: clipping is a safety net, and no cure."))
    return " ".join(said)


def reaches(field: list[Contestant], place: int) -> list[Series]:
    def reach(run: Run) -> Array:
        return gradient_by_distance(run.learner, run.snapshots[min(place, len(run.history) - 1)])

    return [_series(c.name, c.colour, [reach(run) for run in c.runs]) for c in field]


def _bias_reaches(scene: Scene) -> list[Series]:
    """The last contestant's untrained models, as LSTMs with each bias; chrono only if it races."""

    def reach(run: Run, bias: float | str) -> Array:
        settings = run.settings.changed({"cell": USUAL_CELL, "forget_bias": bias})
        return gradient_by_distance(RecurrentLearner(run.learner.task, settings))

    entered = {run.settings.forget_bias for run in scene.runs}
    return [
        _series(
            _("bias {bias}", bias=bias), colour, [reach(run, bias) for run in scene.runs[-SEEDS:]]
        )
        for bias, colour in BIASES.items()
        if bias != "chrono" or bias in entered
    ]


def _explosion(scene: Scene, factor: float) -> tuple[list[Series], Descent, Descent]:
    def learner(factor: float, clip: float = 0) -> RecurrentLearner:
        settings = scene.run.preset.settings(**TRIAL, seed=scene.settings.seed, clip=clip)
        return amplify(RecurrentLearner(scene.task, settings), factor)

    reach = [
        _series(f"U × {times:g}", colour, [gradient_by_distance(learner(times))])
        for times, colour in {1.0: GREY, factor: RED}.items()
    ]
    return reach, descend(learner(factor)), descend(learner(factor, CLIP))


def _norm_chart(scene: Scene) -> Figure:
    """Each point is the largest norm since the point before."""
    field = contestants(scene)
    norms = [
        Series.of(c.name, c.colour, c.steps[1:], c.values("gradient_norm")[:, 1:]) for c in field
    ]
    caps = {run.settings.clip for run in scene.runs if run.settings.clip_by == "norm"} - {0}
    steps = max(run.steps for run in scene.runs)
    return training_chart(norms, steps, _("size of the gradient"), sorted(caps))


def _series(name: str, colour: str, seeds: list[Array]) -> Series:
    return Series.of(name, colour, range(len(seeds[0])), np.array(seeds))


def _far_end(series: list[Series]) -> Html:
    sizes = [
        [" ", coloured(s.name, s.colour), f"\u00a0→\u00a0{_size(s.median[-1])}"] for s in series
    ]
    lead = _("At {distance} timesteps back:", distance=len(series[0].x) - 1)
    return join(lead, [[size, ","] for size in sizes[:-1]], sizes[-1], ".")


def _vanished(series: list[Series]) -> str:
    if names := [s.name for s in series if s.median[-1] < VANISHED]:
        return _("It has all but vanished for {names}.", names=", ".join(names))
    return _("It reaches the first input for all of them.")


def _since(first: list[Series], now: list[Series]) -> str:
    opened = [b.name for a, b in zip(first, now) if a.median[-1] < VANISHED <= b.median[-1]]
    if not opened:
        return _vanished(now)
    said = _("Training has opened a way back for {names}.", names=", ".join(opened))
    return f"{said} {_vanished(now)}" if any(s.median[-1] < VANISHED for s in now) else said


def _size(value: float) -> str:
    """0.25, 1,200 or 3×10⁻⁹."""
    if 0.001 <= value < 1e5:
        return f"{value:.2g}" if value < 10 else f"{value:,.0f}"
    return with_powers_of_ten(f"{value:.0e}")
