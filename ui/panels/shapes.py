"""The Architectures page: the wiring on the user's input, and what is special about each shape."""

from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import NamedTuple

from gatelab.engine.learning import Array
from gatelab.engine.messages import _, listing, shorten
from gatelab.engine.recurrent.by_length import score_by_length
from gatelab.engine.recurrent.reading import LayerTrace, Reading, checked_input, read
from gatelab.engine.tasks.melody import TUNES, hertz, notes_of
from gatelab.ui.charts.shapes import candidates_chart, length_chart, piano_roll, vector_chart
from gatelab.ui.charts.style import ROLE_COLOURS, colour_of
from gatelab.ui.charts.wiring import Gaze, Wiring, narrow_wiring_charts, wiring_chart
from gatelab.ui.live.controls import select, sound_button
from gatelab.ui.live.html import Html, bar, card, join, note, row, tag, warning
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.answer import label_name
from gatelab.ui.panels.belt import belt
from gatelab.ui.panels.inspection import belt_controls, input_box, try_input, typed_input
from gatelab.ui.panels.layers import both_directions, depth_remark, direction_remark, each_layer
from gatelab.ui.panels.pixels import image, image_controls, pixel_editor
from gatelab.ui.panels.sampling import sampling_controls, sampling_in
from gatelab.ui.panels.truncation import truncation_remark

# What the model reads, the controls that set it, and what is wrong with it.
Input = tuple[str | Array, Html, Html | None]

HEIGHT = 164
ROW_HEIGHT = 47  # of the wiring
MOST_STEPS = 40  # whose candidates are shown
ROWS_WHILE_PLAYING, ROWS_AT_REST = 300, 5000  # held-out rows behind the score by length


def overview(scene: Scene) -> Html:
    look = _look(scene)
    given, controls, problem = look.input(scene)
    sampling = sampling_in(scene, usual_temperature=0)
    reading = read(scene.task, scene.network, given, (), *sampling)
    decoding = sampling_controls(sampling) if reading.written else None
    known = [_("It knows these words: {words}.", words=listing(scene.task.words))]
    return join(
        bar(controls, decoding, look.listen(reading), problem),
        wiring(scene, reading),
        look.details(scene, reading),
        note(" ".join(scene.task.notes() + known * look.lists_words)),
    )


def gates_and_belt(scene: Scene) -> Html:
    given, controls, problem = _look(scene).input(scene)
    inspection = try_input(scene, given)
    return join(bar(controls, belt_controls(inspection), problem), belt(scene, inspection))


def remark(scene: Scene) -> str:
    """What follows the verdict: how a model of another shape does on the same task."""
    return _look(scene).remark(scene)


def wiring(scene: Scene, reading: Reading, gaze: Gaze | None = None) -> Html:
    task = scene.task
    inputs = task.tokens(reading.x)
    if task.labels:
        answers = reading.written or [label_name(scene, k) for k in reading.answers.argmax(axis=1)]
    else:
        answers = [f"{reading.output:.2f}"]
    answer = str(reading.output) if reading.written else " ".join(answers)
    summary = _(
        "The model reads “{input}” and answers “{answer}”.",
        input=shorten(task.separator.join(inputs)),
        answer=shorten(answer),
    )
    rows = list(zip_longest(range(1, max(len(inputs), len(answers)) + 1), inputs, answers))
    if task.shape == "last":
        rows = [(t, token, answer * (t == len(inputs))) for t, token, _answer in rows]
    head = [_("timestep"), _("input"), _("answer")]

    def chart(name: str, drawn: Wiring) -> Html:
        table = {"head": head, "rows": rows}
        drawn.figure["layout"]["meta"] |= {"summary": summary, "table": table}
        height = round(ROW_HEIGHT * max(drawn.rows, 3.6))
        return scene.chart(name, drawn.figure, height, _("Wiring"))

    halves = narrow_wiring_charts(scene.network, inputs, answers)
    title = _(
        "The model, unrolled: {count:,} parameters. The boxes of one row are the same weights, "
        "used again at each timestep.",
        count=scene.learner.parameters,
    )
    fed_back = _(
        "Dotted lines feed each written symbol back in. Training feeds in the right one instead, "
        "which is called teacher forcing."
    )
    return card(
        title,
        tag(
            "div",
            chart("wiring", wiring_chart(scene.network, inputs, answers, gaze)),
            cls="wide-only",
        ),
        tag(
            "div",
            tag("p", summary),
            [chart(f"wiring-{k}", half) for k, half in enumerate(halves, 1)],
            cls="narrow-only",
        ),
        note(fed_back) if reading.written else None,
    )


def candidates(scene: Scene, reading: Reading, marked: int | None = None) -> Html:
    task, answers = scene.task, reading.answers[:MOST_STEPS]
    if reading.written:
        names, heads = task.labels, [str(t + 1) for t in range(len(answers))]
        chosen = [names.index(symbol) for symbol in reading.written[:MOST_STEPS]]
        title = _("The likeliest symbols at each timestep. {end} ends the answer.", end=names[0])
    else:
        names = [label_name(scene, k) for k in range(len(task.labels))]
        heads, chosen = reading.tokens[:MOST_STEPS] if reading.outputs else [""], answers.argmax(1)
        title = _("The likeliest answers")
    chart = candidates_chart(answers, names, heads, list(chosen), marked)
    least = len(heads) * (38 if reading.written else 52)
    cut = len(reading.answers) > MOST_STEPS
    return card(
        title,
        scene.chart("candidates", chart, HEIGHT, _("The likeliest answers"), least),
        cut and note(_("Only the first {count} timesteps are shown.", count=MOST_STEPS)),
    )


def one_vector(scene: Scene, reading: Reading) -> Html:
    """What the decoder starts from, or what a many-to-one model's answer is read from."""
    if reading.written:
        decoder, cell = reading.decoder or reading.layers, scene.network.cell.about
        states = [
            (
                _state_name(name, layer, decoder),
                colour_of(cell.values[name]),
                getattr(layer, f"{name}_prev")[0],
            )
            for layer in decoder
            for name in cell.states
        ]
        title = _("The context vector: these {count} numbers", count=_count(states))
    else:
        top = [layer for layer in reading.layers if layer.layer == scene.settings.layers]
        colour = ROLE_COLOURS["output"]
        states = [(f"h {'→←'[k]}", colour, layer.h[0 if k else -1]) for k, layer in enumerate(top)]
        title = _("The answer is read from these {count} numbers alone", count=_count(states))
    return card(title, scene.chart("vector", vector_chart(states), HEIGHT, title))


def length_scores(scene: Scene) -> dict[int, float]:
    """The model's score at each length of input."""
    rows = ROWS_WHILE_PLAYING if scene.playing else ROWS_AT_REST
    return scene.remember(
        ("by length", scene.place, rows),
        lambda: score_by_length(scene.learner, scene.network, rows),
    )


def by_length(scene: Scene) -> Html:
    scores = length_scores(scene)
    (short, on_short), (long, on_long) = min(scores.items()), max(scores.items())
    title = _(
        "The bottleneck: {on_short:.0%} right at length {short}, {on_long:.0%} at {long}",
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


def _state_name(name: str, layer: LayerTrace, layers: Sequence[LayerTrace]) -> str:
    return name if len(layers) == 1 else f"{name}{layer.layer}"


def _count(states: Sequence[tuple[str, str, Array]]) -> int:
    return sum(len(values) for _title, _colour, values in states)


def _typed(scene: Scene) -> Input:
    text, problem = typed_input(scene)
    untaught = scene.task.warning(checked_input(scene.task, text))
    return (
        text,
        input_box(scene, _("Your input")),
        problem or (warning(untaught) if untaught else None),
    )


def _drawn(scene: Scene) -> Input:
    return image(scene), image_controls(scene), None


def _start_note(scene: Scene) -> Input:
    text, problem = typed_input(scene)
    notes = {name: name for name in scene.task.words}
    return text, select(_("Start note"), "input", text, notes), problem


def _play(reading: Reading) -> Html:
    return sound_button(_("Play the tune"), [round(hertz(name), 2) for name in reading.written])


def _usual_details(scene: Scene, reading: Reading) -> Html:
    if not scene.task.labels:  # the answer is a number
        return one_vector(scene, reading)
    widths = (1, 1.3 if reading.written else 0.4)
    return row(one_vector(scene, reading), candidates(scene, reading), widths=widths)


def _sense_details(scene: Scene, reading: Reading) -> Html:
    step = scene.task.key_step(reading.x)
    marked = None if step is None else step + 1
    return row(both_directions(scene, reading, marked, HEIGHT), candidates(scene, reading, marked))


def _melody_details(scene: Scene, reading: Reading) -> Html:
    cards = tune(scene, reading), candidates(scene, reading), one_vector(scene, reading)
    return row(*cards, widths=(1.3, 2.2, 1))


def _digit_details(scene: Scene, reading: Reading) -> Html:
    editor = pixel_editor(scene, reading.x)
    return row(editor, one_vector(scene, reading), candidates(scene, reading))


def _reverse_details(scene: Scene, reading: Reading) -> Html:
    cards = by_length(scene), one_vector(scene, reading), candidates(scene, reading)
    return row(*cards, widths=(1.3, 1, 1.3))


class Look(NamedTuple):
    """How the page shows one preset."""

    details: Callable[[Scene, Reading], Html] = _usual_details
    input: Callable[[Scene], Input] = _typed
    remark: Callable[[Scene], str] = truncation_remark
    listen: Callable[[Reading], Html | None] = lambda reading: None
    lists_words: bool = False  # where the user cannot guess the vocabulary


LOOKS = {
    "digit-caption": Look(_digit_details, _drawn),
    "melody": Look(_melody_details, _start_note, listen=_play),
    "entailment": Look(lists_words=True),
    "word-sense": Look(_sense_details, remark=direction_remark, lists_words=True),
    "depth": Look(each_layer, remark=depth_remark),
    "reverse": Look(_reverse_details),
}


def _look(scene: Scene) -> Look:
    return LOOKS.get(scene.run.preset.name, Look())
