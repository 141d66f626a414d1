"""Checks a learner's own cell before it trains, and says where a mistake is."""

import linecache
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, get_args

import numpy as np

from ..compiler import Array, Function
from ..messages import GatelabError, _, listing
from .cell import Cell
from .description import Description, parameters
from .equations import assignments, body_of
from .numerical import numerical_step_back
from .values import HIDDEN, Role

SHAPE = (5, 8)  # units x batch, of the random numbers that the cell is tried on
TOLERANCE = 1e-6


def check_cell(cell: type[Cell]) -> None:
    """Raises a GatelabError that names the file and the line."""
    if not hasattr(cell, "about"):
        raise GatelabError(_("{cell} needs a function step.", cell=cell.__name__))
    about, rng = cell.about, np.random.default_rng(0)
    _check_names(about)
    given = {name: rng.normal(size=SHAPE) for name in about.a + about.before}
    values = _results(about.step, given, about.after)
    _check_units_apart(about, given, values)
    if about.step_back:
        d = {name: rng.normal(size=SHAPE) for name in about.d}
        _check_step_back(about, about.step_back, given, d, values)
    about.equations, about.forceable  # noqa: B018  (read now, before the file can be edited)


@contextmanager
def pointing_into(file: str) -> Iterator[None]:
    """Any error becomes one that names the line of this file at which it arose."""
    try:
        yield
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == file]
        if isinstance(error, SyntaxError) and error.filename == file:
            raise _mistake(file, error.lineno or 1, f"SyntaxError: {error.msg}") from None
        what = f"{type(error).__name__}: {error}"
        raise _mistake(file, (lines[-1] if lines else 1) or 1, what) from None


def _check_names(about: Description) -> None:
    if not about.a or about.states[:1] != (HIDDEN,) or _unknown(about.step, about.a + about.before):
        problem = _(
            "step must take the sums, each named a_ and a letter, and then the states: "
            "h_prev, and any others such as c_prev."
        )
    elif tuple(about.after[: len(about.states)]) != about.states:
        problem = _(
            "The cell's values must begin with its states: {names}.", names=listing(about.states)
        )
    elif roles := [v.role for v in about.values.values() if v.role not in get_args(Role)]:
        problem = _(
            "There is no role “{role}”. The roles are: {names}.",
            role=roles[0],
            names=listing(get_args(Role)),
        )
    elif wrong := set(about.absent) - {f"{kind}_{s}" for kind in "WUb" for s in about.sums}:
        problem = _("absent names {name}, but step takes no such sum.", name=min(wrong))
    else:
        return
    raise _mistake_in(about.step, problem)


def _results(function: Function, known: dict[str, Array], names: Sequence[str]) -> dict[str, Array]:
    """What the function returns, which must be these in this order."""
    with pointing_into(function.__code__.co_filename), np.errstate(all="ignore"):
        found = function(**{name: known[name].copy() for name in parameters(function)})
    last = body_of(function)[1][-1:]
    written: list[Any] = [getattr(getattr(line, "value", None), "elts", []) for line in last]
    returned = [getattr(each, "id", "") for each in (written[0] if written else [])]
    if (
        not isinstance(found, tuple)
        or len(found) != len(names)
        or any(name in names and name != due for name, due in zip(returned, names))
        or any(each is None or np.shape(each) not in ((), SHAPE) for each in found)
    ):
        problem = _(
            "{function} must return these, in this order and each shaped like its inputs: {names}.",
            function=function.__name__,
            names=f"({', '.join(names)}{',' * (len(names) == 1)})",
        )
        raise _mistake_in(function, problem, last[0].lineno - 1 if last else 0)
    return {name: np.broadcast_to(each, SHAPE) for name, each in zip(names, found)}


def _check_units_apart(
    about: Description, given: dict[str, Array], values: dict[str, Array]
) -> None:
    others_changed = {name: np.flip(array).copy() for name, array in given.items()}
    for name, array in others_changed.items():
        array[0, 0] = given[name][0, 0]
        array[1:] *= 2
    for name, again in _results(about.step, others_changed, about.after).items():
        if not np.isfinite(values[name]).all():
            problem = _("{name} is not a finite number for some inputs.", name=name)
        elif not np.isclose(again[0, 0], values[name][0, 0]):
            problem = _(
                "{name} of one unit depends on other units, or on chance. "
                "Units may mix only in the sums, so step must work number by number.",
                name=name,
            )
        else:
            continue
        raise _mistake_at(about.step, name, problem)


def _check_step_back(
    about: Description,
    step_back: Function,
    given: dict[str, Array],
    d: dict[str, Array],
    values: dict[str, Array],
) -> None:
    known = given | d | values
    if unknown := _unknown(step_back, list(known)):
        problem = _(
            "step_back cannot take {name}. It can take: {names}.",
            name=unknown[0],
            names=listing(known),
        )
        raise _mistake_in(step_back, problem)
    names = [f"d{name}" for name in given]
    got = _results(step_back, known, names)
    expected = dict(zip(names, numerical_step_back(about.step, given, list(d.values()))))
    wrong = [name for name in names if not np.allclose(got[name], expected[name], atol=TOLERANCE)]
    if wrong:  # the first that is worked out, since later ones may build on it
        name = min(wrong, key=lambda name: _line_of(step_back, name) or np.inf)
        worst = np.unravel_index(np.abs(got[name] - expected[name]).argmax(), SHAPE)
        problem = _(
            "{name} is wrong. On random inputs, step_back gave {got:.4g} where central "
            "differences of step give {expected:.4g}. All that are wrong: {names}.",
            name=name,
            got=got[name][worst],
            expected=expected[name][worst],
            names=listing(wrong),
        )
        raise _mistake_at(step_back, name, problem)


def _unknown(function: Function, known: Sequence[str]) -> list[str]:
    return [name for name in parameters(function) if name not in known]


def _line_of(function: Function, name: str) -> int | None:
    return {each.name: each.line for each in assignments(function)}.get(name)


def _mistake_at(function: Function, name: str, problem: str) -> GatelabError:
    code = function.__code__
    return _mistake(code.co_filename, _line_of(function, name) or code.co_firstlineno, problem)


def _mistake_in(function: Function, problem: str, lines_down: int = 0) -> GatelabError:
    code = function.__code__
    return _mistake(code.co_filename, code.co_firstlineno + lines_down, problem)


def _mistake(file: str, line: int, problem: str) -> GatelabError:
    where = _("{file}, line {line}: {problem}", file=Path(file).name, line=line, problem=problem)
    return GatelabError(f"{where}\n    {linecache.getline(file, line).strip()}".rstrip())
