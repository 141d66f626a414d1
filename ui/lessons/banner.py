"""The lesson's strip above a real page: the prediction, and then what the run did."""

from typing import Any

from gatelab.engine.messages import _
from gatelab.ui.lessons.facts import Facts
from gatelab.ui.lessons.files import Place, find_place, said
from gatelab.ui.live.controls import Panel, guarded
from gatelab.ui.live.html import Html, bar, join, say, tag
from gatelab.ui.live.scene import Scene


def with_lesson(board: Panel) -> Panel:
    return lambda scene: join(tag("div", guarded(banner, scene)), board(scene))


def banner(scene: Scene) -> Html | None:
    place = find_place(scene.options.get("lesson", ""))
    if not place or not place.guess or place.step.opens().choice.preset != scene.run.preset.name:
        return None
    step = place.step
    guess = _("You predicted: {answer}", answer=said(step.answers[place.guess - 1].text))
    if step.train and not scene.at_end:
        sentences = say(said(step.question), " ", guess, " ", tag("b", _("Now press Train.")))
        return _strip(sentences, tag("button", _("Leave the lesson"), data_ask="leave"))
    is_last = place.number == len(place.lesson.steps)
    onward = _("Finish the lesson") if is_last else _("Next question")
    return _strip(_reveal(scene, place), tag("button", onward, data_ask="next", cls="chosen"))


def right_answer(place: Place, facts: Facts) -> int | None:
    return next((k for k, one in enumerate(place.step.answers, 1) if one.holds(facts)), None)


def _reveal(scene: Scene, place: Place) -> Html:
    step = place.step
    facts = Facts(scene, step.opens().view)
    right = right_answer(place, facts)
    if right is None:
        outcome = _("None of the answers fits your run.")
    elif right == place.guess:
        outcome = _("As you predicted: {answer}", answer=said(step.answers[right - 1].text))
    else:
        outcome = _("Your run says otherwise: {answer}", answer=said(step.answers[right - 1].text))
    unusual = _("With the lesson's own settings it comes out differently.")
    why = said(step.why) if right == step.expected else unusual
    return say(tag("b", outcome), " ", said(step.measured).format_map(facts), " ", why)


def _strip(sentences: Html, button: Any) -> Html:
    return tag("div", bar(sentences, button), cls="strip lesson")
