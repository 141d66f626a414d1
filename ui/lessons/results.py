"""What a run says about a question: which answer is right, and the numbers that show it."""

from contextvars import copy_context
from dataclasses import replace
from typing import Any

from pydantic import BaseModel

from gatelab.engine.messages import LANGUAGES, reader_language
from gatelab.ui.choice import Choice
from gatelab.ui.lessons.facts import Facts
from gatelab.ui.lessons.files import Step, Text, said
from gatelab.ui.live.scene import Scene


class Result(BaseModel):
    right: int | None  # None where no answer fits
    measured: Text


def is_asked_about(choice: Choice, step: Step) -> bool:
    """A prediction is judged only on the question's own settings, with any seed."""
    asked = (step.opens(language).choice for language in step.link)
    return not choice.has_own_data and _essentials(choice) in map(_essentials, asked)


def facts_of(scene: Scene, step: Step) -> Facts:
    """Of the learner's run, but as the step asks about it, wherever they have clicked since."""
    asked = replace(scene, view=step.opens(scene.settings.language).view)
    return Facts(asked if step.train else replace(asked, place=0, at_end=False))


def measure(scene: Scene, step: Step) -> Result:
    def sentence(language: str) -> str:
        reader_language.set(language)
        return said(step.measured).format_map(facts_of(replace(scene, language=language), step))

    facts = facts_of(scene, step)
    right = next((k for k, answer in enumerate(step.answers, 1) if answer.holds(facts)), None)
    measured = {language: copy_context().run(sentence, language) for language in LANGUAGES}
    return Result(right=right, measured=measured)


def _essentials(choice: Choice) -> tuple[Any, ...]:
    of_contestants = {key: value for key, value in choice.changes.items() if "." in key}
    return choice.preset, choice.settings().changed({"seed": 0}), of_contestants
