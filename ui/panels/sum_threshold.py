"""The first page's own panels: a sample to inspect or edit, and the dataset."""

import io
from dataclasses import replace
from functools import partial

import numpy as np

from gatelab.engine.learning import Array
from gatelab.engine.messages import GatelabError, _
from gatelab.engine.recurrent.analysis import Following, mistakes, rank_units
from gatelab.engine.recurrent.reading import checked_input
from gatelab.engine.tasks.sum_threshold import SumThreshold
from gatelab.ui.charts.dataset import sample_chart, totals_chart
from gatelab.ui.charts.lettering import Beside
from gatelab.ui.live.controls import Panel, button, number_box, text_box
from gatelab.ui.live.html import Html, bar, card, join, note, row, tag, warning
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.answer import label_name
from gatelab.ui.panels.belt import belt_tabs
from gatelab.ui.panels.inspection import Inspection, belt_controls, try_input

CLEAR_CORRELATION = 0.8
MOST_BOXES = 60  # with more numbers than this, they are edited as text


def sample_tabs(scene: Scene) -> dict[str, tuple[str, Panel]]:
    """The belt's views of one held-out example, each under the controls that choose it."""
    task = scene.task
    number, problem = _sample_number(scene)
    x = task.scored.x[number - 1]
    try:
        x = checked_input(task, scene.text("input")) if "input" in scene.view else x
    except GatelabError as error:
        problem = warning(error)
    best = _best_unit(scene)
    inspection = replace(
        try_input(scene, x, best.unit, min(2, len(x))),
        tokens=[_("sum {total:.1f}", total=total) for total in x.sum(axis=1).tolist()],
        truth=int(x.sum(dtype=float) <= task.facts["threshold"]),
    )
    controls = join(_controls(scene, inspection, number), problem)
    views = belt_tabs(inspection, _running_sum(task, inspection, best))
    return {key: (title, partial(_under, controls, panel)) for key, (title, panel) in views.items()}


def belt_remark(scene: Scene) -> str | None:
    """What the belt has come to carry, if any unit's clearly does."""
    best = _best_unit(scene)
    if scene.place == 0 or not abs(best.correlation) >= CLEAR_CORRELATION:
        return None
    return _(
        "The load of unit {unit} follows {signal}.",
        unit=best.unit,
        signal=_(scene.task.signal_name),
    )


def dataset(scene: Scene) -> Html:
    task = scene.task
    totals = scene.remember("totals", lambda: task.grids().sum(axis=(1, 2), dtype=float))
    threshold, number = task.facts["threshold"], scene.number("row", 1, len(totals))
    above = int((task.train.y == 0).sum())
    balance = _(
        "Training samples: {above:,} above ({share:.1%}) and {below:,} below. "
        "Another {held_out:,} are held out.",
        above=above,
        share=above / len(totals),
        below=len(totals) - above,
        held_out=len(task.scored),
    )
    one = _(
        "Its total is {total:.2f}: {label}.",
        total=totals[number - 1],
        label=label_name(scene, task.train.y[number - 1]),
    )
    histogram = totals_chart(totals, threshold, totals[number - 1])
    return row(
        card(_("Totals"), scene.chart("totals", histogram, 340, _("Totals")), note(balance)),
        card(
            _("One sample"),
            bar(number_box(_("Training sample"), "row", number, 1, len(totals)), one),
            scene.chart("sample", sample_chart(task.train.x[number - 1]), 320, _("One sample")),
        ),
        widths=(1.4, 1),
    )


def as_csv(task: SumThreshold) -> bytes:
    """One row a sample, the held-out ones included."""
    _count, T, D = task.grids().shape
    columns = [f"step{t + 1}_feature{d + 1}" for t in range(T) for d in range(D)]
    file = io.StringIO()
    file.write(",".join(["set", "label", "total", *columns]) + "\n")
    numbers = ",".join(["%.9g"] * (1 + T * D))  # enough digits to give back every float32
    for name, examples in (("train", task.train), ("held_out", task.scored)):
        for values, label in zip(examples.x.values.reshape(-1, T * D), np.asarray(examples.y)):
            cells = numbers % (values.sum(dtype=float), *values.tolist())
            file.write(f"{name},{task.labels[label]},{cells}\n")
    return file.getvalue().encode()


def _sample_number(scene: Scene) -> tuple[int, Html | None]:
    number = scene.number("sample", 1, len(scene.task.scored))
    if "mistake" not in scene.view:
        return number, None
    wrong = scene.remember(
        ("mistakes", scene.place), lambda: mistakes(scene.learner, scene.network)
    )
    if not len(wrong):
        return number, note(_("The model gets every held-out sample right."))
    return int(wrong[(scene.number("mistake", 1, 10**6) - 1) % len(wrong)]) + 1, None


def _editor(task: SumThreshold, x: Array) -> Html:
    if x.size > MOST_BOXES:
        return text_box(_("Its numbers"), "input", task.write(x))
    steps = [
        tag("span", [_box(t, d, value) for d, value in enumerate(values)])
        for t, values in enumerate(x.tolist())
    ]
    return tag("div", steps, cls="grid", title=_("The numbers of each timestep. Edit any."))


def _box(t: int, d: int, value: float) -> Html:
    name = _("timestep {step}, feature {feature}", step=t + 1, feature=d + 1)
    text = f"{value:.2f}"
    return tag("input", type="number", step=0.01, data_key="input", aria_label=name, value=text)


def _best_unit(scene: Scene) -> Following:
    key = ("best unit", scene.place)
    return scene.remember(key, lambda: rank_units(scene.learner, scene.network)[0])


def _under(controls: Html, panel: Panel, scene: Scene) -> Html:
    return join(controls, panel(scene))


def _controls(scene: Scene, inspection: Inspection, number: int) -> Html:
    task, x = scene.task, inspection.reading.x
    another = {"sample": number % len(task.scored) + 1, "input": None, "mistake": None}
    wrong = {"mistake": scene.number("mistake", 0, 10**6) + 1, "input": None}
    is_editing = scene.flag("edit")
    total = _(
        "Its true total is {total:.2f}: {label}.",
        total=x.sum(dtype=float),
        label=label_name(scene, inspection.truth or 0),
    )
    edit = button(
        _("Its numbers"),
        {"edit": None if is_editing else True},
        "chosen" if is_editing else None,
        aria_expanded=str(is_editing).lower(),
    )
    choice = number_box(
        _("Held-out sample"), "sample", number, 1, len(task.scored), ("input", "mistake")
    )
    return join(
        bar(
            belt_controls(inspection),
            button(_("Another example"), another | {"target": None}),
            button(_("One that it gets wrong"), wrong | {"target": None}),
            edit,
            tag("span", total),
        ),
        is_editing and bar(choice, _editor(task, x)),
    )


def _running_sum(task: SumThreshold, inspection: Inspection, best: Following) -> Beside | None:
    if inspection.unit != best.unit or inspection.layer is not inspection.layers[0]:
        return None
    signal = task.signal(inspection.reading.x[..., None])[:, 0]
    return Beside(_("total so far − its average, rescaled"), best.slope * signal + best.offset)
