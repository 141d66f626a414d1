"""The first page's own panels: a sample to inspect or edit, and the dataset."""

import io
from dataclasses import replace

import numpy as np

from gatelab.engine.learning import Array
from gatelab.engine.messages import GatelabError, _
from gatelab.engine.recurrent.analysis import Following, mistakes, rank_units
from gatelab.engine.recurrent.reading import checked_input
from gatelab.engine.tasks.sum_threshold import SumThreshold
from gatelab.ui.charts.dataset import sample_chart, totals_chart
from gatelab.ui.live.controls import button, number_box, text_box
from gatelab.ui.live.html import Html, bar, card, join, note, row, tag, warning
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.belt import belt, label_name
from gatelab.ui.panels.inspection import Inspection, belt_controls, try_input

MOST_BOXES = 60  # with more numbers than this, they are edited as text


def inspected_sample(scene: Scene) -> Html:
    task = scene.task
    number, problem = _sample_number(scene)
    x = task.scored.x[number - 1]
    try:
        x = checked_input(task, scene.text("input")) if "input" in scene.view else x
    except GatelabError as error:
        problem = warning(error)
    best = rank_units(scene.learner, scene.network)[0]
    inspection = try_input(scene, x, unit=best.unit)
    inspection = replace(inspection, tokens=[str(t + 1) for t in range(len(x))])
    next_mistake = {"mistake": scene.number("mistake", 0, 10**6) + 1, "input": None}
    controls = bar(
        number_box(
            _("Held-out sample"), "sample", number, 1, len(task.scored), ("input", "mistake")
        ),
        button(_("A mistake"), next_mistake, hint=_("Show a sample that the model gets wrong.")),
        _editor(task, x),
    )
    pictures = belt(scene, inspection, _running_sum(task, inspection, best))
    return join(
        controls, bar(belt_controls(inspection), _prediction(scene, inspection)), problem, pictures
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
    return tag("div", steps, cls="grid", title=_("The sample's numbers, step by step. Edit any."))


def _box(t: int, d: int, value: float) -> Html:
    name = _("step {step}, feature {feature}", step=t + 1, feature=d + 1)
    text = f"{value:.2f}"
    return tag("input", type="number", step=0.01, data_key="input", aria_label=name, value=text)


def _running_sum(
    task: SumThreshold, inspection: Inspection, best: Following
) -> list[tuple[str, Array]]:
    if inspection.unit != best.unit or inspection.layer is not inspection.layers[0]:
        return []
    name = _("centred running sum, scaled to fit (r = {r:+.2f})", r=best.correlation)
    return [(name, best.slope * task.signal(inspection.reading.x[..., None])[:, 0] + best.offset)]


def _prediction(scene: Scene, inspection: Inspection) -> Html:
    total, threshold = inspection.reading.x.sum(dtype=float), scene.task.facts["threshold"]
    answer = inspection.reading.answers[-1]
    truth, guess = int(total <= threshold), int(answer.argmax())
    values = {"total": total, "threshold": threshold, "chance": answer[guess]}
    values |= {"truth": label_name(scene, truth), "guess": label_name(scene, guess)}
    sentence = _(
        "The total is {total:.2f} against {threshold:g}: {truth}. "
        "The model says {guess}, with probability {chance:.3f}.",
        **values,
    )
    return tag("span", sentence, " ", tag("b", _("Right.") if truth == guess else _("Wrong.")))
