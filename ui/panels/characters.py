"""A character model: what it writes, what it expects next, and what one unit responds to."""

import numpy as np

from gatelab.engine.activations import softmax
from gatelab.engine.learning import Array
from gatelab.engine.messages import _
from gatelab.engine.recurrent.reading import checked_input, continuations, single
from gatelab.engine.tasks.vocabulary import END, UNKNOWN, visible
from gatelab.ui.charts.style import name_of
from gatelab.ui.charts.text import next_chart
from gatelab.ui.live.controls import number_box, select
from gatelab.ui.live.html import Html, bar, card, join, note, row, shaded, tag
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.belt import belt
from gatelab.ui.panels.inspection import belt_controls, input_box, try_input, typed_input
from gatelab.ui.panels.sampling import Sampling, sampling_controls, sampling_in

COLOURED = 560  # characters of held-out text
HEIGHT = 190
ON_THE_BELT = 20  # characters after the prompt
LARGE = "font-size:1.15rem;line-height:1.5;white-space:pre-wrap;overflow-wrap:anywhere"


def writing(scene: Scene) -> Html:
    text, problem = typed_input(scene)
    prompt = checked_input(scene.task, text)
    text_card, samples = written(scene, prompt)
    return join(
        prompt_controls(scene),
        problem,
        row(text_card, _next(scene, prompt, _sampling(scene).temperature), widths=(1.7, 1)),
        _coloured(scene, samples),
    )


def prompt_controls(scene: Scene) -> Html:
    return bar(input_box(scene, _("Prompt")), sampling_controls(_sampling(scene)))


def written(scene: Scene, prompt: Array) -> tuple[Html, list[Array]]:
    """How the model goes on from the prompt: as a card, and as symbols."""
    count, length = scene.task.samples
    rests = continuations(scene.network, prompt, count, length, *_sampling(scene))
    return _samples(scene, prompt, rests), [np.append(prompt, rest) for rest in rests]


def perplexity_remark(scene: Scene) -> str:
    scores = scene.task.other_scores(scene.history[-1].score)
    return _("That is a perplexity of {perplexity:.1f}.", **scores) if scores else ""


def written_belt(scene: Scene) -> Html:
    """The belt on the prompt, and on what the model writes after it."""
    text, problem = typed_input(scene)
    prompt = checked_input(scene.task, text)
    rest = continuations(scene.network, prompt, 1, ON_THE_BELT, *_sampling(scene))[0]
    inspection = try_input(scene, text + scene.task.spell(rest[rest != UNKNOWN]))
    controls = bar(input_box(scene, _("Prompt")), belt_controls(inspection))
    return join(controls, problem, belt(scene, inspection))


def _sampling(scene: Scene) -> Sampling:
    return sampling_in(scene, usual_temperature=0.8)


def _samples(scene: Scene, prompt: Array, rests: list[Array]) -> Html:
    task = scene.task
    start = tag("b", task.write(prompt))
    step = scene.history[-1].step
    box = f"{LARGE};height:{HEIGHT / 15}rem;overflow-y:auto"
    known = scene.remember("training lines", task.training_lines)
    if not known:
        title = _("What it writes at update {step:,}", step=step)
        return card(title, tag("div", start, task.spell(rests[0]), style=box, data_samples=True))
    names = [
        tag("span", start, task.spell(rest), " *" * (task.write(np.append(prompt, rest)) in known))
        for rest in rests
    ]
    grid = f"{box};display:grid;grid-template-columns:repeat(auto-fill,minmax(9rem,1fr));gap:0 1rem"
    title = _("What it writes at update {step:,}. A * marks a copy of a training row.", step=step)
    return card(title, tag("div", names, style=grid, data_samples=True))


def _next(scene: Scene, prompt: Array, temperature: float) -> Html:
    logits = scene.network.forward(single(prompt)).outputs[-1].astype(float)
    chances = softmax(logits / max(temperature, 1e-6))[:, 0]
    names = ["∎" if k == END else visible(label) for k, label in enumerate(scene.task.labels)]
    title = _("The next character, at this temperature. ∎ is the end.")
    return card(title, scene.chart("next", next_chart(chances, names), HEIGHT, title))


def _coloured(scene: Scene, samples: list[Array]) -> Html:
    task, settings, cell = scene.task, scene.settings, scene.network.cell
    sources = {"held-out": _("held-out text"), "own": _("what it wrote")}
    source = scene.choice("text", list(sources))
    shown = {name: cell.about.values[name] for name in (*cell.about.states, *cell.about.gates)}
    linked = scene.text("value")  # the key in links of 0.1.0, which a force's slider uses too
    name = scene.choice("by", list(shown), linked if linked in shown else None)
    unit, layer = (
        scene.number("unit", 1, settings.hidden),
        scene.number("depth", 1, settings.layers),
    )
    spans = []
    for x in samples if source == "own" else task.passages(COLOURED):
        trace = scene.network.forward(single(x)).unrolled.traces[layer - 1][0]
        values = np.nan_to_num(getattr(trace, name)[:, unit - 1, 0])
        tints = np.tanh(values) if shown[name].role == "memory" else values  # it has no bound
        spans += [
            shaded(task.words[symbol].replace("\n", "↵"), tint, f"{name} = {value:+.2f}")
            for symbol, value, tint in zip(x.tolist(), values.tolist(), tints.tolist())
            if symbol != END
        ]
        spans.append(Html("   "))
    controls = bar(
        select(_("Colour"), "text", source, sources),
        select(_("By"), "by", name, {each: name_of(shown[each]) for each in shown}),
        settings.layers > 1 and number_box(_("Layer"), "depth", layer, 1, settings.layers),
        number_box(_("Unit"), "unit", unit, 1, settings.hidden),
        note(_("Orange is above 0 and blue below, after reading that character.")),
    )
    return tag("section", controls, tag("div", spans, style=LARGE, data_coloured=True), cls="card")
