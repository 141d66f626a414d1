"""The model's answer, as it stands at the end of the belt."""

import textwrap

from gatelab.engine.messages import _, format_number, shorten
from gatelab.engine.recurrent.reading import Reading
from gatelab.ui.charts.lettering import Beside, Ending
from gatelab.ui.charts.style import is_wide, plain
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.inspection import Inspection

LINE = 11  # characters that fit the answer's box
BLANK = "\u200b"
YES_SORTED_FIRST = ("above", "긍정")  # "positive", "yes", "true" and "1" all sort last


def shown_label(scene: Scene, inspection: Inspection) -> int:
    """The class whose probability the charts follow: of two the "yes", else the winner."""
    if len(scene.task.labels) > 2:
        return int(inspection.reading.answers[-1].argmax())
    return 0 if scene.task.labels[0].startswith(YES_SORTED_FIRST) else len(scene.task.labels) - 1


def label_name(scene: Scene, label: int) -> str:
    name = scene.task.labels[label]
    return name if scene.task.takes_files else _(name)  # a user's own labels are never translated


def in_words(reading: Reading) -> str:
    """An answer that is a text or a number."""
    return (
        format_number(reading.output) if isinstance(reading.output, float) else str(reading.output)
    )


def answer_box(scene: Scene, inspection: Inspection) -> Ending:
    """An untrained model only guesses, so it is called neither right nor wrong."""
    reading, is_trained = inspection.reading, scene.place > 0
    title = _("Next") if scene.task.shape == "next" else _("Answer")
    title = title if is_trained else _("Untrained guess")
    if reading.warning:
        return Ending(_lines(_("No answer")))
    if scene.network.plan.writes or not scene.task.labels:
        return Ending(f"{_lines(title)}<br><b>{_lines(in_words(reading))}</b>")
    label = int(reading.answers[-1].argmax())
    mark = "" if inspection.truth is None else " ✓" if label == inspection.truth else " ✗"
    sure = _("{share:.0%} sure", share=reading.answers[-1, label])
    name = shorten(label_name(scene, label), LINE)
    text = f"{_lines(title)}<br><b>{_lines(name + mark * is_trained)}</b><br>{sure}"
    return Ending(text, _favours(scene, inspection) if is_trained else None)


def answers_row(scene: Scene, inspection: Inspection) -> Beside | None:
    """What the model says at each timestep, or would say if its text ended there."""
    reading = inspection.reading
    if inspection.is_decoder:
        return Beside(_("writes"), None, reading.written)
    name, answers = _("answer"), reading.answers
    if scene.task.shape not in ("every", "next"):
        is_text = scene.task.words and scene.task.labels and not scene.network.plan.writes
        if not is_text or reading.warning or inspection.answers_so_far is None:
            return None
        name, answers = _("answer so far"), inspection.answers_so_far
    return Beside(name, None, [label_name(scene, k) for k in answers.argmax(axis=1).tolist()])


def _favours(scene: Scene, inspection: Inspection) -> tuple[str, str] | None:
    """Which of two answers each sign of the load speaks for, by the weights that read this unit."""
    layer, settings = inspection.layer, scene.settings
    if len(scene.task.labels) != 2 or layer.layer < settings.layers:
        return None
    column = inspection.unit - 1 + settings.hidden * (layer.direction == "backward")
    positive = int(scene.network.head.W[:, column].argmax())
    names = [shorten(label_name(scene, label), LINE - 2) for label in (positive, 1 - positive)]
    return (
        _lines(_("a positive load favours “{label}”", label=names[0])),
        _lines(_("a negative load favours “{label}”", label=names[1])),
    )


def _lines(text: str) -> str:
    """A Korean or Chinese letter is as wide as two, so it is wrapped with a blank mark after it."""
    padded = "".join(letter + BLANK * is_wide(letter) for letter in text)
    lines = textwrap.wrap(padded, LINE, max_lines=4, placeholder="…")
    return "<br>".join(plain(line.replace(BLANK, "")) for line in lines)
