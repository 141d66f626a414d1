"""A cell's equations, read from its own code, so that those shown are those computed."""

import ast
import inspect
import re
import textwrap
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..compiler import Function

SIGNS = {"sigmoid": "σ", "np.": "", " ** 2": "²", " * ": " × ", " - ": " − "}
NAME = re.compile(r"(?<![\w.])[a-zA-Z_]\w*\b(?![.(])")  # but not that of a function or a module


class Equation(NamedTuple):
    code: str  # the line as it stands in the file
    formula: str  # its right side in the textbook's signs, with each {term} in braces


class Assignment(NamedTuple):
    name: str
    expression: str
    code: str
    line: int  # in the file


def read_equations(
    step: Function, traced: Sequence[str], absent: Sequence[str]
) -> dict[str, Equation]:
    """One for each value that a trace holds. What else `step` works out is written into them."""
    terms = {name: f"{{{name}}}" for name in traced}
    for name in inspect.signature(step).parameters:
        if name.startswith("a_"):
            parts = (f"W_{name[2:]}·x", f"U_{name[2:]}·h", f"b_{name[2:]}")
            terms[name] = " + ".join(f"{{{p}}}" for p in parts if p.split("·")[0] not in absent)
    equations = {}
    for name, expression, code, _line in assignments(step):
        formula = _written_out(expression, terms)
        if name in traced:
            equations[name] = Equation(code, formula)
        else:
            terms[name] = formula
    return equations


def assignments(function: Function) -> Iterator[Assignment]:
    source, statements = body_of(function)
    for line in statements:
        if isinstance(line, ast.Assign) and isinstance(line.targets[0], ast.Name):
            code = ast.get_source_segment(source, line) or ""
            number = function.__code__.co_firstlineno + line.lineno - 1
            yield Assignment(line.targets[0].id, ast.unparse(line.value), code, number)


def body_of(function: Function) -> tuple[str, list[ast.stmt]]:
    """Its source, and its statements. One that was typed at a prompt has neither."""
    try:
        source = textwrap.dedent(inspect.getsource(function))
        definition = ast.parse(source).body[0]
    except (OSError, SyntaxError):
        return "", []
    return source, definition.body if isinstance(definition, ast.FunctionDef) else []


def _written_out(expression: str, terms: dict[str, str]) -> str:
    def term(found: re.Match[str]) -> str:
        written = terms.get(found[0], found[0])
        beside = expression[max(found.start() - 2, 0) : found.end() + 2]
        return f"({written})" if " " in written and re.search("[-*/]", beside) else written

    formula = NAME.sub(term, expression)
    for typed, printed in SIGNS.items():
        formula = formula.replace(typed, printed)
    return formula
