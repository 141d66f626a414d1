"""The belt backward: the loss's gradient on its way to the first input, and into one weight."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from gatelab.engine.cells import GATELESS_CELL
from gatelab.engine.learning import Array
from gatelab.engine.messages import _
from gatelab.engine.networks.network import Network
from gatelab.engine.recurrent.gradients import LayerGradients, backpropagate
from gatelab.engine.run import Run
from gatelab.ui.charts.belt import belt_chart
from gatelab.ui.charts.lettering import Ending
from gatelab.ui.charts.loads import backward_loads, significant
from gatelab.ui.charts.shares import shares_chart
from gatelab.ui.charts.style import colour_of, name_of
from gatelab.ui.live.controls import button, select, text_box
from gatelab.ui.live.html import Html, bar, card, coloured, join, note, row, say, strip, tag
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.answer import label_name
from gatelab.ui.panels.forces import dial_turns, forced_dials, forces_in_effect
from gatelab.ui.panels.inspection import Inspection
from gatelab.ui.panels.sentences import backward_sentence

RIVAL_SECONDS = 10  # that the plain RNN may train for
MOST_WEIGHTS = 8  # offered of each row of W and of U


def backward_belt(scene: Scene, inspection: Inspection) -> Html:
    target, control = _target(scene, inspection)
    network = scene.learner.network_at(scene.snapshot, np.float64)  # float32 ends near 1e-38
    gradients = _gradients(scene, inspection, network, target)
    has_rival = scene.settings.cell != GATELESS_CELL
    beside = has_rival and scene.flag("rnn")
    compare = button(
        _("Compare with a plain RNN"),
        {"rnn": None if beside else True},
        "chosen" if beside else None,
        aria_pressed=str(beside).lower(),
    )
    picture = _picture(scene, inspection, gradients, "belt-back", has_dials=not beside)
    if beside:
        own = _titled(scene.network, scene.history[-1].step, gradients, picture)
        picture = join(own, _rival(scene, inspection, target))
    return join(
        picture,
        strip(say(backward_sentence(inspection, gradients)), _truncation(gradients)),
        forces_in_effect(scene, inspection, None),
        bar(control, has_rival and compare),
        _of_the_sums(inspection, gradients),
        _one_weight(scene, inspection, gradients),
    )


def _truncation(gradients: LayerGradients) -> Html | None:
    if not gradients.cuts:
        return None
    return say(
        _(
            "The backward pass is truncated, so at each ✂ the gradient stops. Going forward, the "
            "state passed there unchanged. So this answer teaches only its last {count} timesteps.",
            count=gradients.values.cell.truncate,
        )
    )


def _target(scene: Scene, inspection: Inspection) -> tuple[Any, Html | None]:
    """What the loss takes for the right answer, and a control to choose another."""
    task, reading = scene.task, inspection.reading
    if scene.network.plan.writes:
        return reading.written[:-1], note(_("The loss takes what it wrote for the right answer."))
    if not task.labels:
        number = scene.real("target", -1e30, 1e30, task.number(1.0, reading.x))
        return number, text_box(_("Right answer"), "target", scene.text("target", f"{number:.5g}"))
    likeliest = np.argsort(-reading.answers[-1], kind="stable")[:20].tolist()
    usual = likeliest[0] if inspection.truth is None else inspection.truth
    label = scene.choice("target", range(len(task.labels)), usual)
    names = {k: label_name(scene, k) for k in sorted({*likeliest, label})}
    return label, select(_("Right answer"), "target", label, names)


def _gradients(
    scene: Scene, inspection: Inspection, network: Network, target: Any
) -> LayerGradients:
    first = backpropagate(scene.task, network, inspection.reading.x, target, inspection.forces)
    return first.layers[inspection.place]


def _picture(
    scene: Scene,
    inspection: Inspection,
    gradients: LayerGradients,
    name: str,
    has_dials: bool = False,
) -> Html:
    layer, unit = gradients.values, inspection.unit
    loss = significant(gradients.loss).lstrip("+")
    chart = belt_chart(
        layer,
        inspection.tokens,
        unit,
        inspection.step,
        inspection.upto,
        loads=backward_loads(layer, gradients, unit),
        ending=Ending(f"{_('Loss')}<br><b>{loss}</b>"),
        forced=forced_dials(inspection),
        turns=dial_turns(inspection),
        has_dials=has_dials,
        cuts=gradients.cuts,
        summary=backward_sentence(
            replace(inspection, layer=layer, layers=[layer]), gradients
        ).striptags(),
    )
    return scene.chart(name, chart, chart["layout"]["height"], _("The gradient on its way back"))


def _of_the_sums(inspection: Inspection, gradients: LayerGradients) -> Html:
    about, place = inspection.layer.cell.about, (inspection.step - 1, inspection.unit - 1)
    each = [
        tag(
            "span",
            coloured(name_of(value), colour_of(value))
            if (value := about.values.get(name))
            else name,
            f" {significant(getattr(gradients, f'da_{name}')[place])}",
        )
        for name in about.sums
    ]
    return bar(tag("span", _("The gradient for each weighted sum here:")), each)


def _one_weight(scene: Scene, inspection: Inspection, gradients: LayerGradients) -> Html:
    cell, unit = gradients.values.cell, inspection.unit
    matrices = cell.named(cell.W)
    places = {
        f"{name}[{','.join(str(k + 1) for k in (unit - 1, *column))}]": (name, column)
        for name, weights in matrices.items()
        for column in list(np.ndindex(weights.shape[1:]))[:MOST_WEIGHTS]
    }
    # It opens on a bias, which acts at every timestep whatever the input.
    usual = f"b_{cell.about.with_role('candidate') or cell.about.sums[0]}[{unit}]"
    chosen = scene.choice("weight", list(places), usual if usual in places else None)
    name, column = places[chosen]
    shares = np.moveaxis(gradients.shares(name), 0, -1)[(unit - 1, *column)]
    weight, total, rate = matrices[name][(unit - 1, *column)], shares.sum(), scene.settings.lr
    numbered = [str(t + 1) for t in range(len(shares))]
    chart = shares_chart(
        shares, inspection.tokens if scene.task.words else numbered, inspection.step
    )
    words = join(
        bar(select(_("Weight"), "weight", chosen, {name: name for name in places})),
        say(
            _(
                "Every timestep uses this same weight, so its gradient is the sum of their shares: "
                "{total}. Gradient descent on this example alone would change it by −{rate:g} × "
                "({total}) = {change}, from {before} to {after}.",
                total=_precise(total),
                rate=rate,
                change=_precise(-rate * total),
                before=_precise(weight, 5),
                after=_precise(weight - rate * total, 5),
            )
        ),
        note(_("A real update averages over a batch of examples, and Adam also rescales it.")),
    )
    drawn = scene.chart("shares", chart, 170, _("Each timestep's share of one weight's gradient"))
    return card(_("From the timesteps to one weight's update"), row(drawn, words, widths=(1.4, 1)))


def _precise(number: float, digits: int = 3) -> str:
    return f"{number:+.{digits}g}".replace("-", "−")


def _rival(scene: Scene, inspection: Inspection, target: Any) -> Html:
    """A plain RNN with the same settings and data, after as many updates."""
    settings = scene.settings.model_copy(update={"cell": GATELESS_CELL})
    trained = scene.later("plain RNN", partial(_snapshots, scene.run.preset, settings, scene.task))
    if trained is None:
        return say(_("Training a plain RNN on the same data…"))
    update = max(step for step in trained if step <= scene.history[-1].step)
    learner: Any = scene.run.preset.model.learner(scene.task, settings)
    network = learner.network_at(trained[update], np.float64)
    unforced = replace(inspection, forces=())
    gradients = _gradients(scene, unforced, network, target)
    return _titled(network, update, gradients, _picture(scene, unforced, gradients, "belt-rnn"))


def _snapshots(preset: Any, settings: Any, task: Any) -> dict[int, Array]:
    run = Run(preset, settings, task).advance(seconds=RIVAL_SECONDS)
    return {record.step: weights for record, weights in zip(run.history, run.snapshots)}


def _titled(network: Network, update: int, gradients: LayerGradients, picture: Html) -> Html:
    sizes = np.linalg.norm(gradients.on_belt, axis=1)
    first, last = sizes[[0, -1] if gradients.values.direction == "forward" else [-1, 0]]
    reach = _(
        "Over all units, the gradient at the first input is {ratio:.2g} times that at the last.",
        ratio=first / last if last else 0,
    )
    title = _("{cell} at update {update:,}.", cell=_(network.cell.title), update=update)
    return join(say(tag("b", title), " ", reach), picture)
