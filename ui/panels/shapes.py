"""The Architectures page: the wiring on the user's input, and what is special about each shape."""

from collections.abc import Sequence

from gatelab.engine.learning import Array
from gatelab.engine.messages import _, listing
from gatelab.engine.recurrent.by_length import score_by_length
from gatelab.engine.recurrent.reading import LayerTrace, Reading, read
from gatelab.engine.recurrent.shapes import EncoderDecoder, Writer
from gatelab.engine.tasks.counting import ParityCounter
from gatelab.engine.tasks.digits import DigitCaption
from gatelab.engine.tasks.entailment import Entailment
from gatelab.engine.tasks.melody import TUNES, Melody, hertz, notes_of
from gatelab.engine.tasks.translations import Reverse
from gatelab.engine.tasks.word_sense import WordSense
from gatelab.ui.charts.shapes import candidates_chart, length_chart, piano_roll, vector_chart
from gatelab.ui.charts.wiring import wiring_chart
from gatelab.ui.live.controls import button, select, slider, sound_button
from gatelab.ui.live.html import Html, bar, card, join, note, row
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.belt import belt, label_name
from gatelab.ui.panels.inspection import belt_controls, input_box, try_input, typed_input
from gatelab.ui.panels.layers import both_directions, depth_remark, direction_remark, each_layer
from gatelab.ui.panels.pixels import image, image_controls, pixel_editor

HEIGHT = 164
ROW_HEIGHT = 47  # of the wiring
MOST_STEPS = 40  # whose candidates are shown
ROWS_WHILE_PLAYING, ROWS_AT_REST = 300, 5000  # held-out rows behind the score by length


def overview(scene: Scene) -> Html:
    given, controls, problem = _input(scene)
    writes = isinstance(scene.network, Writer)
    temperature, draw = scene.real("temperature", 0, 3, 0), scene.number("draw", 0, 10**6)
    reading = read(scene.task, scene.network, given, (), temperature, draw)
    return join(
        bar(controls, writes and _decoding(temperature, draw), _listen(scene, reading), problem),
        wiring(scene, reading),
        _details(scene, reading),
        note(" ".join(_notes(scene))),
    )


def gates_and_belt(scene: Scene) -> Html:
    given, controls, problem = _input(scene)
    inspection = try_input(scene, given)
    return join(bar(controls, belt_controls(inspection), problem), belt(scene, inspection))


def remark(scene: Scene) -> str:
    """What follows the verdict: how a model of another shape does on the same task."""
    if isinstance(scene.task, WordSense):
        return direction_remark(scene)
    return depth_remark(scene) if isinstance(scene.task, ParityCounter) else ""


def wiring(scene: Scene, reading: Reading) -> Html:
    task = scene.task
    inputs = [_("64 pixels")] if isinstance(task, DigitCaption) else task.tokens(reading.x)
    if task.labels:
        answers = reading.written or [label_name(scene, k) for k in reading.answers.argmax(axis=1)]
    else:
        answers = [f"{reading.output:.2f}"]
    drawn = wiring_chart(scene.network, inputs, answers)
    title = _(
        "The model, unrolled: {count:,} parameters. The boxes of one row are the same weights, "
        "used again at each step.",
        count=scene.learner.parameters,
    )
    height = round(ROW_HEIGHT * max(drawn.rows, 3.6))
    return card(title, scene.chart("wiring", drawn.figure, height, _("Wiring"), drawn.least_width))


def candidates(scene: Scene, reading: Reading, marked: int | None = None) -> Html:
    task, answers = scene.task, reading.answers[:MOST_STEPS]
    if reading.written:
        names, heads = task.labels, [str(t + 1) for t in range(len(answers))]
        chosen = [names.index(symbol) for symbol in reading.written[:MOST_STEPS]]
        title = _("Each output's candidates. {end} ends the answer.", end=names[0])
    else:
        names = [label_name(scene, k) for k in range(len(task.labels))]
        heads, chosen = reading.tokens[:MOST_STEPS] if reading.outputs else [""], answers.argmax(1)
        title = _("Each output's candidates") if reading.outputs else _("The candidates")
    chart = candidates_chart(answers, names, heads, list(chosen), marked)
    least = len(heads) * (28 if reading.written else 52)
    cut = len(reading.answers) > MOST_STEPS
    return card(
        title,
        scene.chart("candidates", chart, HEIGHT, _("Candidates"), least),
        cut and note(_("Only the first {count} steps are shown.", count=MOST_STEPS)),
    )


def one_vector(scene: Scene, reading: Reading) -> Html:
    """What the decoder starts from, or what a many-to-one model's answer is read from."""
    if isinstance(scene.network, Writer):
        decoder = reading.decoder if isinstance(scene.network, EncoderDecoder) else reading.layers
        states = [
            (_state_name(name, layer, decoder), name, getattr(layer, f"{name}_prev")[0])
            for layer in decoder
            for name in scene.network.cell.states
        ]
        title = _("Handed over: these {count} numbers", count=_count(states))
    else:
        top = [layer for layer in reading.layers if layer.layer == scene.settings.layers]
        states = [(f"h {'→←'[k]}", "h", layer.h[0 if k else -1]) for k, layer in enumerate(top)]
        title = _("The answer is read from these {count} numbers alone", count=_count(states))
    return card(title, scene.chart("vector", vector_chart(states), HEIGHT, title))


def by_length(scene: Scene) -> Html:
    rows = ROWS_WHILE_PLAYING if scene.playing else ROWS_AT_REST
    scores = scene.remember(
        ("by length", scene.place, rows),
        lambda: score_by_length(scene.learner, scene.network, rows),
    )
    (short, on_short), (long, on_long) = min(scores.items()), max(scores.items())
    title = _(
        "Exact: {on_short:.0%} at length {short}, {on_long:.0%} at {long}",
        on_short=on_short,
        short=short,
        on_long=on_long,
        long=long,
    )
    return card(title, scene.chart("lengths", length_chart(scores), HEIGHT, _("Score by length")))


def tune(scene: Scene, reading: Reading) -> Html:
    played = str(reading.output).split()
    names = [name for name, notes in TUNES.items() if notes.split() == played]
    what = _("{tune}, note for note", tune=_(names[0])) if names else _("None of its tunes")
    roll = scene.chart("roll", piano_roll(notes_of(played)), HEIGHT, _("Piano roll"))
    return card(what, roll)


def _input(scene: Scene) -> tuple[str | Array, Html, Html | None]:
    """What the model reads, the controls that set it, and what is wrong with it."""
    if isinstance(scene.task, DigitCaption):
        return image(scene), image_controls(scene), None
    text, problem = typed_input(scene)
    if isinstance(scene.task, Melody):
        notes = {name: name for name in scene.task.words}
        return text, select(_("Start note"), "input", text, notes), problem
    return text, input_box(scene, _("Your input")), problem


def _decoding(temperature: float, draw: int) -> Html:
    if not temperature:
        how = button(_("Greedy"), {}, hint=_("At 0 the likeliest symbol is taken."), disabled=True)
    else:
        how = button(_("Draw again"), {"draw": draw + 1}, hint=_("Symbols are drawn by lot."))
    return join(slider(_("Temperature"), "temperature", temperature, 0, 3, 0.1), how)


def _listen(scene: Scene, reading: Reading) -> Html | None:
    if not isinstance(scene.task, Melody):
        return None
    return sound_button(_("Play the tune"), [round(hertz(name), 2) for name in reading.written])


def _notes(scene: Scene) -> list[str]:
    """Where the user cannot guess the vocabulary, it is listed."""
    task = scene.task
    known = [_("It knows these words: {words}.", words=listing(task.words))]
    return task.notes() + known * isinstance(task, Entailment | WordSense)


def _details(scene: Scene, reading: Reading) -> Html:
    task = scene.task
    if isinstance(task, ParityCounter):
        return each_layer(scene, reading)
    if isinstance(task, WordSense):
        step = task.key_step(reading.x)
        marked = None if step is None else step + 1
        states = both_directions(scene, reading, marked, HEIGHT)
        return row(states, candidates(scene, reading, marked))
    if not task.labels:
        return one_vector(scene, reading)
    vector, outputs = one_vector(scene, reading), candidates(scene, reading)
    if isinstance(task, Melody):
        return row(tune(scene, reading), outputs, vector, widths=(1.3, 2.2, 1))
    if isinstance(task, DigitCaption):
        return row(pixel_editor(scene, reading.x), vector, outputs)
    if isinstance(task, Reverse):
        return row(vector, outputs, by_length(scene), widths=(1, 1.6, 1.1))
    return row(vector, outputs, widths=(1, 1.3 if reading.written else 0.4))


def _state_name(name: str, layer: LayerTrace, layers: Sequence[LayerTrace]) -> str:
    return name if len(layers) == 1 else f"{name}<sub>{layer.layer}</sub>"


def _count(states: Sequence[tuple[str, str, Array]]) -> int:
    return sum(len(values) for _title, _symbol, values in states)
