"""The lesson's strip above a real page: the prediction, and then what the run did."""

from dataclasses import replace

from gatelab.engine.messages import _
from gatelab.ui.lessons.facts import Facts
from gatelab.ui.lessons.files import Place, Step, find_place, said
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
    if step.train and not scene.at_end:
        guess = _("You predicted: {answer}", answer=said(step.answers[place.guess - 1].text))
        prompt = not scene.playing and tag("b", _("Now press Train."))
        sentences = say(said(step.question), " ", guess, " ", prompt)
        return _strip(sentences, tag("button", _("Leave the lesson"), data_ask="leave"))
    onward = _("Finish the lesson") if place.is_last else _("Next question")
    revealed = guarded(lambda scene: _reveal(scene, place), scene)
    return _strip(revealed, tag("button", onward, data_ask="next", cls="chosen"))


def facts_of(scene: Scene, step: Step) -> Facts:
    """Of the learner's run, but as the step asks about it, wherever they have clicked since."""
    asked = replace(scene, view=step.opens(scene.settings.language).view)
    return Facts(asked if step.train else replace(asked, place=0, at_end=False))


def _reveal(scene: Scene, place: Place) -> Html:
    step, facts = place.step, facts_of(scene, place.step)
    right = next((k for k, answer in enumerate(step.answers, 1) if answer.holds(facts)), None)
    if right is None:
        outcome = _("None of the answers fits your run.")
    elif right == place.guess:
        outcome = "✓ " + _("As you predicted: {answer}", answer=said(step.answers[right - 1].text))
    else:
        outcome = _("Your run says otherwise: {answer}", answer=said(step.answers[right - 1].text))
    unusual = _("With the lesson's own settings it comes out differently.")
    why = said(step.why) if right == step.expected else unusual
    return say(tag("b", outcome), " ", said(step.measured).format_map(facts), " ", why)


def _strip(sentences: Html, button: Html) -> Html:
    return tag("div", bar(sentences, button), cls="strip lesson")
