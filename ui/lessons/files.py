"""Reading the lesson files. docs/teaching.md describes their format."""

import operator
import os
import re
import tomllib
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Self
from urllib.parse import parse_qsl

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from gatelab.engine.data.encoding import decode
from gatelab.engine.data.source import Source
from gatelab.engine.messages import GatelabError, _, reader_language, shorten
from gatelab.engine.presets import find_preset
from gatelab.ui.lessons.facts import NUMBERS, WORDS
from gatelab.ui.link import Link, parse

SHIPPED = Path(__file__).parents[2] / "lessons"
COMPARISONS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt}
CLAUSE = re.compile(r"\s*([-\w.]+)\s*(<=|>=|<|>)\s*([-\w.]+)\s*")
ADDRESS = re.compile(r"^[^=]*\?")  # what comes before a link's settings
NUMBER = re.compile(r"-?\d*\.?\d+(e-?\d+)?")
STAND_INS = dict.fromkeys(NUMBERS, 1.0) | dict.fromkeys(WORDS, "")  # to try a file's sentences on

# One string serves every language.
Text = Annotated[
    dict[str, str],
    BeforeValidator(lambda text: {"en": text} if isinstance(text, str) else text),
    Field(min_length=1),
]


def said(text: Text, language: str | None = None) -> str:
    return text.get(language or reader_language.get()) or next(iter(text.values()))


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Answer(Strict):
    text: Text
    when: str  # the run decides which answer is right

    def holds(self, facts: Mapping[str, Any]) -> bool:
        def value(term: str) -> float:
            return float(term) if NUMBER.fullmatch(term) else facts[term]

        return all(COMPARISONS[sign](value(a), value(b)) for a, sign, b in self.clauses())

    def clauses(self) -> list[tuple[str, ...]]:
        found = [CLAUSE.fullmatch(clause) for clause in self.when.split(" and ")]
        if not all(found):
            raise GatelabError(
                _("Cannot read “{text}”. Write it like score > 0.9.", text=shorten(self.when))
            )
        return [clause.groups() for clause in found if clause]


class Step(Strict):
    link: Text  # a page's address, or just the part after the ?
    explain: Text | None = None  # what the learner needs to know before the question
    show: Text | None = None  # a worked example, as rows of boxes
    question: Text
    answers: list[Answer] = Field(min_length=2)
    expected: int  # the answer, from 1, that `why` explains
    measured: Text  # with {facts} of the learner's run
    why: Text
    train: bool = True  # false where the untrained model is the point

    def opens(self, language: str | None = None) -> Link:
        query = dict(parse_qsl(ADDRESS.sub("", said(self.link, language))))
        return parse(query, [find_preset(query.get("preset", "")).name])

    @model_validator(mode="after")
    def _check(self) -> Self:
        for language in self.link:
            self.opens(language)
        for text in self.measured.values():
            _check_sentence(text)
        terms = [t for answer in self.answers for clause in answer.clauses() for t in clause[::2]]
        if unknown := [t for t in terms if t not in NUMBERS and not NUMBER.fullmatch(t)]:
            raise _no_fact(unknown[0])
        if not 1 <= self.expected <= len(self.answers):
            raise GatelabError(_("expected must be the number of one of the answers."))
        return self


class Lesson(Strict):
    title: Text
    about: Text
    minutes: int = Field(10, ge=1)
    steps: list[Step] = Field(min_length=1)


class Place(Strict):
    """One question of a lesson. Links hold it as NAME.NUMBER."""

    name: str
    title: Text
    number: int
    count: int
    step: Step

    @property
    def is_last(self) -> bool:
        return self.number == self.count

    def answer(self, number: int) -> str:
        return said(self.step.answers[number - 1].text)

    def following(self) -> "Place | None":
        return find_place(f"{self.name}.{self.number + 1}")

    def __str__(self) -> str:
        return f"{self.name}.{self.number}"


def lesson_files() -> dict[str, Path]:
    """The shipped lessons, then those in the folder that GATELAB_LESSONS names."""
    folders = [SHIPPED, *map(Path, filter(None, [os.environ.get("GATELAB_LESSONS")]))]
    listed = (sorted(folder.glob("*.toml"), key=_by_number) for folder in folders)
    return {path.stem: path for paths in listed for path in paths}


def read_lesson(path: Path) -> Lesson:
    return _parse(Source.read(path))


def places_of(name: str) -> list[Place]:
    if not (path := lesson_files().get(name)):
        return []
    lesson = read_lesson(path)
    count, steps = len(lesson.steps), enumerate(lesson.steps, 1)
    return [Place(name=name, title=lesson.title, number=k, count=count, step=s) for k, s in steps]


def find_place(text: str) -> Place | None:
    """Older links end in the prediction of whoever shared them, which is ignored."""
    for pattern in (r"(.+)\.(\d{1,3})", r"(.+)\.(\d{1,3})\.\d{1,3}"):
        if (found := re.fullmatch(pattern, text)) and (places := places_of(found[1])):
            return next((place for place in places if place.number == int(found[2])), None)
    return None


def _by_number(path: Path) -> str:
    """So that lesson 10 comes after lesson 9."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(9), path.name)


def _check_sentence(text: str) -> None:
    try:
        text.format_map(STAND_INS)
    except KeyError as error:
        raise _no_fact(error.args[0]) from None
    except (AttributeError, IndexError, TypeError, ValueError):
        raise GatelabError(
            _(
                "Cannot read “{text}”. Write each fact like {example}.",
                text=shorten(text),
                example="{score:.1%}",
            )
        ) from None


def _no_fact(name: str) -> GatelabError:
    return GatelabError(
        _("“{name}” is not a fact that fits here. docs/teaching.md lists them.", name=shorten(name))
    )


@lru_cache(maxsize=64)
def _parse(source: Source) -> Lesson:
    try:
        return Lesson.model_validate(tomllib.loads(decode(source)))
    except tomllib.TOMLDecodeError as error:
        fault = str(error)
    except ValidationError as error:
        first = error.errors()[0]
        where = " ".join(str(part + 1) if isinstance(part, int) else part for part in first["loc"])
        faults = {
            "missing": _("This is missing. Add it."),
            "extra_forbidden": _("Lessons have no such key. Check its spelling."),
        }
        fault = f"{where}: {faults.get(first['type'], first['msg'].removeprefix('Value error, '))}"
    raise GatelabError(_("The lesson {name} has a fault. {fault}", name=source.name, fault=fault))
