"""What a second direction and a second layer add, beside a model that does without."""

from bisect import bisect_left
from typing import Any

import numpy as np

from gatelab.engine.messages import GatelabError, _
from gatelab.engine.networks.settings import RecurrentSettings
from gatelab.engine.networks.shapes import build
from gatelab.engine.recurrent.reading import LayerTrace, Reading
from gatelab.engine.run import Run
from gatelab.ui.charts.gates import gates_chart
from gatelab.ui.charts.shapes import directions_chart
from gatelab.ui.live.html import Html, card, row
from gatelab.ui.live.scene import Scene

GATES_HEIGHT = 196
QUICK_SECONDS = 5  # a run that took longer gets no rival, since the server itself trains those
CLOSE = 0.005  # scores nearer than this are called level
FIT_STEPS = 1600  # held-out steps behind each correlation


def both_directions(scene: Scene, reading: Reading, marked: int | None, height: int) -> Html:
    top = [layer for layer in reading.layers if layer.layer == scene.settings.layers]
    names = (_("forward →"), _("← backward"))
    chart = directions_chart([(n, layer.h) for n, layer in zip(names, top)], reading.tokens, marked)
    title = _("The hidden state, a row for each unit. Grey is negative.")
    return card(title, scene.chart("directions", chart, height, _("Both directions' states")))


def each_layer(scene: Scene, reading: Reading) -> Html:
    fits = scene.remember(("fits", scene.place), lambda: _fits(scene))
    return row(*(_layer_card(scene, reading, *pair) for pair in zip(reading.layers, fits)))


def direction_remark(scene: Scene) -> str:
    both = scene.settings.bidirectional
    rival = _rival(scene, {"bidirectional": not both})
    if rival is None:
        return ""
    if both:
        return _("Reading one way only, it gets {score:.1%}.", score=rival.score)
    if rival.score < (rival.preset.goal or 0):
        return _(
            "Both ways it gets only {score:.1%}, so this comparison cannot show what direction "
            "costs. Train for longer, or use fewer layers.",
            score=rival.score,
        )
    return _(
        "No training lets it see the next word. Both ways, it gets {score:.1%}.", score=rival.score
    )


def depth_remark(scene: Scene) -> str:
    layers = 1 if scene.settings.layers > 1 else 2
    hidden = scene.remember("as large", lambda: _as_large(scene, layers))
    rival = _rival(scene, {"layers": layers, "hidden": hidden})
    if rival is None:
        return ""
    shallow, deep = (rival.score, scene.run.score)[:: 1 if layers == 1 else -1]
    values = {"hidden": hidden, "score": rival.score}
    other = (
        _("One layer of {hidden} units, about as large, gets {score:.1%}.", **values)
        if layers == 1
        else _("Two layers of {hidden} units, about as large, get {score:.1%}.", **values)
    )
    if abs(deep - shallow) < CLOSE:
        return f"{other} {_('Depth made no real difference.')}"
    verdict = (
        _("With this seed, depth helped.") if deep > shallow else _("With this seed, depth hurt.")
    )
    return f"{other} {verdict}"


def _rival(scene: Scene, changes: dict[str, Any]) -> Run | None:
    """The finished run again, on the same batches, with something changed."""
    run = scene.run
    if not scene.at_end or run.status != "finished" or run.progress.seconds > QUICK_SECONDS:
        return None
    try:
        return scene.later(
            "rival", lambda: Run(run.preset, run.settings.changed(changes), run.task).advance()
        )
    except GatelabError:  # too large to train
        return None


def _as_large(scene: Scene, layers: int) -> int:
    """The hidden units at which so many layers have about as many weights as this model."""

    def excess(hidden: int) -> int:
        settings = scene.settings.changed({"layers": layers, "hidden": hidden})
        return build(scene.task.blueprint, settings).size - scene.network.size

    bounds = RecurrentSettings.bounds("hidden")
    assert bounds
    fewest, most = bounds
    enough = bisect_left(range(most), 0, lo=fewest, key=excess)
    return min(max(enough - 1, fewest), enough, key=lambda hidden: abs(excess(hidden)))


def _fits(scene: Scene) -> list[tuple[float, float]]:
    """For each layer and direction, how well its best unit's h follows the parity and the count."""
    batch = scene.task.scored.batch(
        scene.learner.sample_rows(max(FIT_STEPS // scene.settings.length, 4))
    )
    count = scene.task.signal(batch.x)
    signals = np.stack([np.diff(count, axis=0, prepend=0).ravel(), count.ravel()])
    unrolled = scene.network.forward(batch).unrolled
    fits: list[tuple[float, float]] = []
    for layer, traces in enumerate(unrolled.traces):
        for h in np.split(unrolled.outputs(layer), len(traces), axis=1):
            units = h.transpose(1, 0, 2).reshape(h.shape[1], -1)
            correlations = np.nan_to_num(np.corrcoef(signals, units)[:2, 2:])
            with_parity, with_count = np.abs(correlations)
            fits.append((with_parity.max(), with_count.max()))
    return fits


def _layer_card(
    scene: Scene, reading: Reading, layer: LayerTrace, fit: tuple[float, float]
) -> Html:
    arrow = "←" if layer.direction == "backward" else "→"
    title = _(
        "Layer {layer} {arrow}: its best units follow odd or even with a correlation of "
        "{parity:.2f}, and the count with {count:.2f}",
        layer=layer.layer,
        arrow=arrow,
        parity=fit[0],
        count=fit[1],
    )
    chart = gates_chart(layer, reading.tokens)
    name = _("Gates of layer {layer}", layer=layer.layer)
    return card(
        title, scene.chart(f"layer-{layer.layer}-{layer.direction}", chart, GATES_HEIGHT, name)
    )
