"""A question and its outcome as HTML, alike on a page, on a phone and in a report."""

import re

from gatelab.engine.messages import _
from gatelab.ui.lessons.files import Place, Step, said
from gatelab.ui.lessons.results import Result
from gatelab.ui.live.html import Html, join, tag

STARRED = re.compile(r"\*([^*\s](?:[^*]*[^*\s])?)\*")
SIGNS = set("→←↑↓↗↘⇄+−×=≈…")  # these stand between the boxes of an example


def where(place: Place) -> str:
    number = _("question {number} of {count}", number=place.number, count=place.count)
    return f"{said(place.title)} · {number}"


def introduction(place: Place) -> Html:
    """What is shown and explained before the question."""
    step = place.step
    paragraphs = said(step.explain).split("\n\n") if step.explain else []
    return join(
        tag("p", where(place), cls="where"),
        [tag("p", _with_terms(paragraph)) for paragraph in paragraphs],
        step.show and _example(said(step.show)),
    )


def question(place: Place) -> Html:
    return tag("h2", said(place.step.question))


def tally(place: Place, votes: list[int], right: int | None = None) -> Html:
    """A bar for each answer."""

    def line(number: int, count: int) -> Html:
        share = count / max(sum(votes), 1)
        text = tag("span", "✓ " * (number == right), place.answer(number))
        bar = tag("i", style=f"width:{share:.1%}")
        figure = tag("b", f"{count} ({share:.0%})")
        return tag("li", text, figure, bar, cls="right" if number == right else None)

    return tag("ul", [line(*pair) for pair in enumerate(votes, 1)], cls="tally")


def prediction(place: Place, guess: int) -> str:
    return _("You predicted: {answer}", answer=place.answer(guess))


def outcome(place: Place, guess: int | None, result: Result) -> Html:
    """For one learner."""
    if result.right is None:
        verdict = _("None of the answers fits the run.")
    elif result.right == guess:
        verdict = "✓ " + _("As you predicted: {answer}", answer=place.answer(result.right))
    elif guess:
        verdict = _("The run says otherwise: {answer}", answer=place.answer(result.right))
    else:
        verdict = _("The run says: {answer}", answer=place.answer(result.right))
    return tag("p", tag("b", verdict), " ", reasons(place.step, result))


def reasons(step: Step, result: Result) -> str:
    unusual = _("This run is unusual: the lesson's explanation does not fit it.")
    return f"{said(result.measured)} {said(step.why) if result.right == step.expected else unusual}"


def _with_terms(text: str) -> Html:
    """Words between stars come out bold."""
    return join([tag("b", part) if k % 2 else part for k, part in enumerate(STARRED.split(text))])


def _example(text: str) -> Html:
    def cell(content: str) -> Html:
        if not content or content in SIGNS:
            return tag("td", content)
        starred = STARRED.fullmatch(content)
        return tag("td", starred[1] if starred else content, cls="box picked" if starred else "box")

    rows = [[part.strip() for part in line.split("|")] for line in text.strip().splitlines()]
    lines = [tag("tr", tag("th", label, scope="row"), [*map(cell, rest)]) for label, *rest in rows]
    return tag("div", tag("table", lines), cls="example", tabindex=0)
