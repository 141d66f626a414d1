"""A cell's equations, read from its own code, so that those shown are those computed."""

import ast
import inspect
import re
import textwrap
from collections.abc import Sequence
from typing import NamedTuple

from ..compiler import Function

SIGNS = {"sigmoid": "σ", "np.": "", " ** 2": "²", " * ": " × ", " - ": " − "}


class Equation(NamedTuple):
    code: str  # the line as it stands in the file
    formula: str  # its right side in the textbook's signs, with each {term} in braces


def read_equations(step: Function, absent: Sequence[str]) -> dict[str, Equation]:
    """The assignments in a cell's `step`, by the name that each defines."""
    source = textwrap.dedent(inspect.getsource(step))
    return {
        line.targets[0].id: Equation(
            ast.get_source_segment(source, line) or "", _formula(ast.unparse(line.value), absent)
        )
        for line in ast.walk(ast.parse(source))
        if isinstance(line, ast.Assign) and isinstance(line.targets[0], ast.Name)
    }


def _formula(code: str, absent: Sequence[str]) -> str:
    def term(found: re.Match[str]) -> str:
        if not found[0].startswith("a_"):
            return f"{{{found[0]}}}"
        name = found[0][2:]
        terms = (f"W_{name}·x", f"U_{name}·h", f"b_{name}")
        written = " + ".join(f"{{{t}}}" for t in terms if t.split("·")[0] not in absent)
        beside = code[max(found.start() - 2, 0) : found.end() + 2]
        return f"({written})" if re.search("[-*/]", beside) else written

    formula = re.sub(r"\b[a-zA-Z_]\w*\b(?![.(])", term, code)  # names, but not those of functions
    for typed, printed in SIGNS.items():
        formula = formula.replace(typed, printed)
    return formula
