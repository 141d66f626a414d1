"""Marks students' files against the answers, on inputs that are drawn anew each time."""

import os
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..data.encoding import decode
from ..data.source import Source
from ..messages import GatelabError, _, listing
from .exercises import EXERCISES, Exercise
from .sandbox import Limits, run_attempt

CASES = 3  # of random inputs, for each exercise
MOST_MB = 1  # in a student's file


class Mark(NamedTuple):
    file: str
    exercise: str
    passed: bool
    comment: str


def mark_files(paths: Sequence[Path], limits: Limits, seed: int | None = None) -> Iterator[Mark]:
    """A mark for each exercise that each file attempts, in order. This runs the files' code."""
    marker = Marker(limits, seed)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        try:
            # The copied context gives each thread the reader's language.
            for marks in [pool.submit(copy_context().run, marker.marks, path) for path in paths]:
                yield from marks.result()
        finally:
            pool.shutdown(cancel_futures=True)


class Marker:
    def __init__(self, limits: Limits, seed: int | None) -> None:
        self.limits, rng = limits, np.random.default_rng(seed)
        self.cases = {one.name: [one.draw(rng) for _case in range(CASES)] for one in EXERCISES}
        self.answers = {
            (one.name, mistake): [one.answer(**c, mistake=mistake) for c in self.cases[one.name]]
            for one in EXERCISES
            for mistake in ("", *one.hints)
        }

    def marks(self, path: Path) -> list[Mark]:
        try:
            source = decode(Source.read(path, MOST_MB))
        except GatelabError as error:
            return [Mark(str(path), "", False, str(error))]
        tried = [one for one in EXERCISES if re.search(rf"^def +{one.name}\b", source, re.M)]
        if not tried:
            names = listing(one.name for one in EXERCISES)
            return [Mark(str(path), "", False, _("It defines none of: {names}.", names=names))]
        cases = {one.name: self.cases[one.name] for one in tried}
        job = {"file": path.name, "source": source, "cases": cases}
        results, why_unfinished = run_attempt(job, self.limits)
        faults = [self._fault(one, result) for one, result in zip(tried, results)]
        faults += [why_unfinished] * (len(tried) - len(faults))
        return [Mark(str(path), one.name, not fault, fault) for one, fault in zip(tried, faults)]

    def _fault(self, exercise: Exercise, result: dict[str, Any]) -> str:
        """What is wrong, or nothing."""
        if result.get("error") == NotImplementedError.__name__:
            return _("It is not written yet.")
        if "error" in result:
            return _("Line {line}: {error}: {why}", **result)
        returned = [[one] if len(exercise.returns) == 1 else one for one in result["returned"]]
        if any(not isinstance(one, list) or len(one) != len(exercise.returns) for one in returned):
            return _("It must return: {names}.", names=listing(exercise.returns))
        got = [dict(zip(exercise.returns, one)) for one in returned]

        def difference(mistake: str) -> str:
            found = map(_difference, got, self.answers[exercise.name, mistake])
            return next(filter(None, found), "")

        hints = [_(hint) for mistake, hint in exercise.hints.items() if not difference(mistake)]
        return difference("") and " ".join([difference(""), *hints])


def _difference(got: Any, expected: Any, name: str = "") -> str:
    """The first difference in words, or nothing."""
    if isinstance(expected, dict):
        if not isinstance(got, dict) or not got.keys() >= expected.keys():
            return _(
                "{name} must be a dict with the keys {keys}.", name=name, keys=listing(expected)
            )
        names = {key: f'{name}["{key}"]' if name else key for key in expected}
        return next(
            filter(None, (_difference(got[k], expected[k], names[k]) for k in expected)), ""
        )
    try:
        values = np.array(got, float)
    except (TypeError, ValueError):
        return _("{name} must be an array of numbers.", name=name)
    if values.shape != np.shape(expected):
        return _(
            "{name} has shape {got}, but must have {want}.",
            name=name,
            got=values.shape,
            want=np.shape(expected),
        )
    is_wrong = ~np.isclose(values, expected, rtol=1e-4, atol=1e-5)  # float32 passes too
    if not is_wrong.any():
        return ""
    place = tuple(np.argwhere(is_wrong)[0].tolist())
    return _(
        "{name} is {got:.5g}, but should be {expected:.5g}.",
        name=name + str(list(place)) * bool(place),
        got=values[place],
        expected=np.asarray(expected)[place],
    )
