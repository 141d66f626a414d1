"""Numbers as people write them: 1,193 and 1.193,5 and $12."""

import re
import unicodedata
from contextlib import suppress

import numpy as np

from ..messages import N_, shorten
from .account import Account

LARGEST = 1e30
MISSING = {"na", "n/a", "n.a.", "#n/a", "nan", "null", "none", "nd", "x", "missing"}
DECORATION = re.compile(r"[$€£¥₩₹] ?| ?[%$€£¥₩₹원]$|(?<=\d)[ '](?=\d{3}(?!\d))")
SUFFIXES = {"k": "e3", "m": "e6", "b": "e9"}
UNCLEAR_MARK = N_(
    "The mark in “{cell}” in row {row} of {name} could be a decimal mark or a thousands separator. "
    "Save the numbers without thousands separators, in a comma-separated file or a workbook."
)
NO_NUMBER = N_(
    "Row {row} of {name} has “{cell}” where a number belongs. Write it like the other numbers and "
    "below {limit:g}, or leave the cell empty."
)


def _style(thousands: str, decimal: str) -> re.Pattern[str]:
    whole = rf"(?:[1-9][0-9]{{0,2}}(?:[{thousands}][0-9]{{3}})+|[0-9]*+)"
    return re.compile(rf"[+-]?(?=[{decimal}]?[0-9]){whole}(?:[{decimal}][0-9]*+)?(?:e[+-]?[0-9]+)?")


DECIMAL_POINT = _style(",", ".")
DECIMAL_COMMA = _style(".", ",")


def bare(cell: str) -> str:
    """A number without its currency, percent sign or spaces. 7.8K is 7.8e3, and (5) is -5."""
    cell = DECORATION.sub("", unicodedata.normalize("NFKC", cell).lower().replace("−", "-").strip())
    if cell[:1] + cell[-1:] == "()":
        return "-" + cell[1:-1]
    return cell[:-1].rstrip() + SUFFIXES[cell[-1]] if cell[-1:] in SUFFIXES else cell


def is_number(cell: str) -> bool:
    cell = bare(cell)
    return bool(DECIMAL_POINT.fullmatch(cell) or DECIMAL_COMMA.fullmatch(cell))


def is_missing(cell: str) -> bool:
    return cell.casefold() in MISSING or not any(map(str.isalnum, cell))


def parse_numbers(
    cells: list[str], rows: np.ndarray, separator: str, account: Account
) -> np.ndarray:
    """A column's values, NaN where one is missing. The whole column decides what a comma means."""
    with suppress(ValueError):  # the usual case, many times faster
        values = np.array([cell or "nan" for cell in cells], float)
        if separator != ";" and not (np.abs(values) > LARGEST).any():
            return values
    plain = [bare(cell) for cell in cells]
    style = _style_of(plain, separator, account)
    if style is None:
        row, cell = next(pair for pair in zip(rows, plain) if re.search("[0-9][.,]", pair[1]))
        raise account.fault(UNCLEAR_MARK, cell=cell, row=row)
    to_python = str.maketrans({",": ""} if style is DECIMAL_POINT else {".": "", ",": "."})
    values = np.full(len(cells), np.nan)
    for at, cell in enumerate(plain):
        if style.fullmatch(cell) and abs(value := float(cell.translate(to_python))) <= LARGEST:
            values[at] = value
        elif not is_missing(cell):
            raise account.fault(NO_NUMBER, row=rows[at], cell=shorten(cells[at]), limit=LARGEST)
    return values


def _style_of(cells: list[str], separator: str, account: Account) -> re.Pattern[str] | None:
    """The style that more cells fit, or None where nothing decides between the two."""
    marked = [cell for cell in cells if "," in cell or "." in cell]
    points = sum(1 for cell in marked if DECIMAL_POINT.fullmatch(cell))
    commas = sum(1 for cell in marked if DECIMAL_COMMA.fullmatch(cell))
    if points != commas or not points:
        return DECIMAL_POINT if points >= commas else DECIMAL_COMMA
    # Every mark has three digits after it. Semicolon files come from both conventions.
    has_comma = "," in marked[0]
    if separator == ";" and not any(len(cell) == 3 and cell.isdigit() for cell in cells):
        return None
    if separator == ";" or has_comma:
        account.note("thousands", marked[:1])
    return DECIMAL_COMMA if separator == ";" and not has_comma else DECIMAL_POINT
