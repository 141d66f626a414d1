"""Learners' own cells. Code is read only from paths that a command or a program names.

A link or a saved run holds nothing but a cell's name.
"""

import linecache
import os
from functools import lru_cache
from importlib.util import decode_source
from pathlib import Path
from typing import Any, NamedTuple, Self

from ..messages import GatelabError, _, listing
from .cell import Cell
from .checking import check_cell, pointing_into
from .shipped import CELLS

FOLDER_VARIABLE = "GATELAB_CELLS"  # set by `gatelab --cells`


class Script(NamedTuple):
    path: str
    code: bytes


class OwnCell(str):
    """The name of a checked cell, as settings hold it. It carries the cell along."""

    cell: type[Cell]
    script: Script | None

    def __new__(cls, cell: type[Cell], script: Script | None = None) -> Self:
        check_cell(cell)
        name = cell.__name__.lower()
        self = super().__new__(cls, f"my-{name}" if name in CELLS else name)
        self.cell, self.script = cell, script
        return self

    def __eq__(self, other: object) -> bool:
        """An edited cell keeps its name, but makes another run."""
        return super().__eq__(other) is True and getattr(other, "cell", self.cell) is self.cell

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process gets the code as it was when it was checked."""
        return (_named_in, (self.script, str(self))) if self.script else (OwnCell, (self.cell,))


def cell_of(name: str) -> type[Cell]:
    return name.cell if isinstance(name, OwnCell) else CELLS[name]


def as_setting(given: Any) -> Any:
    """A class, or the name of a cell on offer, as settings hold it. Never a path."""
    if isinstance(given, type) and issubclass(given, Cell):
        return next((name for name, cell in CELLS.items() if cell is given), None) or OwnCell(given)
    if type(given) is str and (name := given.strip().lower()) not in CELLS:
        return offered().cells.get(name, given)
    return given


def from_path(given: Any) -> Any:
    """The cell in a Python file, where `given` names one. Anything else is left as it is."""
    if not (isinstance(given, str | os.PathLike) and Path(given).suffix.lower() == ".py"):
        return given
    cells = _cells_in(_read(Path(given)))
    if len(cells) != 1:
        raise GatelabError(
            _(
                "{file} must define one subclass of Cell, and it defines {count}. {names}",
                file=Path(given).name,
                count=len(cells),
                names=listing(cells),
            ).strip()
        )
    return cells[0]


class Offer(NamedTuple):
    cells: dict[str, OwnCell]
    problems: list[str]  # with the files that gave none


def offered() -> Offer:
    """The cells in the folder of `gatelab --cells`, as the files are now."""
    offer, folder = Offer({}, []), os.environ.get(FOLDER_VARIABLE)
    for path in sorted(Path(folder).glob("[!.]*.py")) if folder else ():
        try:
            for cell in _cells_in(_read(path)):
                if offer.cells.setdefault(str(cell), cell) is not cell:
                    twice = _(
                        "{file} defines a second {cell}. Rename its class.",
                        file=path.name,
                        cell=cell.cell.__name__,
                    )
                    offer.problems.append(twice)
        except GatelabError as problem:
            offer.problems.append(str(problem))
    return offer


def _read(path: Path) -> Script:
    try:
        return Script(str(path.resolve()), path.read_bytes())
    except OSError as error:
        raise GatelabError(
            _("Cannot read {path}: {reason}.", path=path, reason=error.strerror)
        ) from None


def _cells_in(script: Script) -> list[OwnCell]:
    found = _run_once(script)
    if isinstance(found, str):
        raise GatelabError(found)
    return found


@lru_cache(maxsize=256)
def _run_once(script: Script) -> list[OwnCell] | str:
    """A file's cells, or what is wrong with it. Each version of a file runs only once."""
    names: dict[str, Any] = {"__name__": "own_cell", "__file__": script.path}
    try:
        with pointing_into(script.path):
            source = decode_source(script.code)
            # With no time of change, Python keeps these lines for messages and equations.
            linecache.cache[script.path] = (len(source), None, source.splitlines(True), script.path)
            exec(compile(source, script.path, "exec"), names)
        classes = [each for each in names.values() if isinstance(each, type)]
        own = [c for c in classes if issubclass(c, Cell) and c.__module__ == names["__name__"]]
        return [OwnCell(cell, script) for cell in dict.fromkeys(own)]
    except GatelabError as problem:
        return str(problem)


def _named_in(script: Script, name: str) -> OwnCell:
    return next(cell for cell in _cells_in(script) if cell == name)
