"""Reading the lesson files. docs/teaching.md describes their format."""

import operator
import os
import re
import tomllib
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from string import Formatter
from typing import Annotated, Any, NamedTuple, Self
from urllib.parse import parse_qsl

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from gatelab.engine.data.source import Source
from gatelab.engine.data.text import decode
from gatelab.engine.messages import GatelabError, _, listing, reader_language, shorten
from gatelab.engine.presets import find_preset
from gatelab.ui import link
from gatelab.ui.lessons.facts import FACTS

SHIPPED = Path(__file__).parents[2] / "lessons"
COMPARISONS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt}
CLAUSE = re.compile(r"\s*([-\w.]+)\s*(<=|>=|<|>)\s*([-\w.]+)\s*")

# One string serves every language.
Text = Annotated[
    dict[str, str],
    BeforeValidator(lambda text: {"en": text} if isinstance(text, str) else text),
    Field(min_length=1),
]


def said(text: Text) -> str:
    return text.get(reader_language.get()) or next(iter(text.values()))


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Answer(Strict):
    text: Text
    when: str  # the run decides which answer is right

    def holds(self, facts: Mapping[str, Any]) -> bool:
        def value(term: str) -> float:
            return facts[term] if term in FACTS else float(term)

        clauses = self.clauses()
        return all(COMPARISONS[sign](value(left), value(right)) for left, sign, right in clauses)

    def clauses(self) -> list[tuple[str, ...]]:
        found = [CLAUSE.fullmatch(clause) for clause in self.when.split(" and ")]
        if not all(found):
            raise GatelabError(
                _("Cannot read “{text}”. Write it like score > 0.9.", text=shorten(self.when))
            )
        return [clause.groups() for clause in found if clause]


class Step(Strict):
    link: Text  # a page's address, or just the part after the ?
    question: Text
    answers: list[Answer] = Field(min_length=2)
    expected: int  # the answer, from 1, that `why` explains
    measured: Text  # with {facts} of the learner's run
    why: Text
    train: bool = True  # false where the untrained model is the point

    def opens(self) -> link.Link:
        query = dict(parse_qsl(said(self.link).rpartition("?")[2]))
        return link.parse(query, [find_preset(query.get("preset", "")).name])

    @model_validator(mode="after")
    def _check(self) -> Self:
        self.opens()
        terms = [t for answer in self.answers for clause in answer.clauses() for t in clause[::2]]
        names = [term for term in terms if not re.fullmatch(r"-?\d*\.?\d+(e-?\d+)?", term)]
        names += [part[1] for text in self.measured.values() for part in Formatter().parse(text)]  # type: ignore[misc]
        if unknown := [name for name in names if name is not None and name not in FACTS]:
            raise GatelabError(
                _(
                    "There is no fact “{name}”. The facts are: {names}.",
                    name=unknown[0],
                    names=listing(FACTS, 99),
                )
            )
        if not 1 <= self.expected <= len(self.answers):
            raise GatelabError(_("expected must be the number of one of the answers."))
        return self


class Lesson(Strict):
    title: Text
    about: Text
    minutes: int = 10
    steps: list[Step] = Field(min_length=1)


class Place(NamedTuple):
    """Where a learner is. Links hold it as NAME.STEP, or NAME.STEP.GUESS after the prediction."""

    name: str
    lesson: Lesson
    number: int
    guess: int | None = None

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.number - 1]

    def __str__(self) -> str:
        return f"{self.name}.{self.number}" + f".{self.guess}" * bool(self.guess)


def lesson_files() -> dict[str, Path]:
    """The shipped lessons, then those in the folder that GATELAB_LESSONS names."""
    folders = [SHIPPED, *map(Path, filter(None, [os.environ.get("GATELAB_LESSONS")]))]
    return {path.stem: path for folder in folders for path in sorted(folder.glob("*.toml"))}


def read_lesson(path: Path) -> Lesson:
    return _parse(Source.read(path))


def find_place(text: str) -> Place | None:
    found = re.fullmatch(r"(.+?)\.(\d{1,3})(?:\.(\d{1,3}))?", text)
    if not found or not (path := lesson_files().get(found[1])):
        return None
    lesson, number, guess = read_lesson(path), int(found[2]), int(found[3] or 0)
    if not 1 <= number <= len(lesson.steps) or guess > len(lesson.steps[number - 1].answers):
        return None
    return Place(found[1], lesson, number, guess or None)


@lru_cache(maxsize=64)
def _parse(source: Source) -> Lesson:
    try:
        return Lesson.model_validate(tomllib.loads(decode(source)))
    except tomllib.TOMLDecodeError as error:
        fault = str(error)
    except ValidationError as error:
        first = error.errors()[0]
        where = " ".join(str(part + 1) if isinstance(part, int) else part for part in first["loc"])
        fault = f"{where}: {first['msg'].removeprefix('Value error, ')}"
    raise GatelabError(_("The lesson {name} has a fault. {fault}", name=source.name, fault=fault))
