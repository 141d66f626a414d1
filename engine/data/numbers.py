"""Numbers as people write them: 1,193 and 1.193,5 and $12."""

import re
import unicodedata

import numpy as np

from ..messages import GatelabError, _, shorten
from .account import Account

LARGEST = 1e30
MISSING = {"", "-", "--", ".", "..", "?", "na", "n/a", "#n/a", "nan", "null", "none"}
DECORATION = re.compile(r"^[$€£¥₩] ?| ?[%$€£¥₩원]$|(?<=\d)[ '](?=\d{3}(?!\d))")


def _style(thousands: str, decimal: str) -> re.Pattern[str]:
    whole = rf"(?:[1-9][0-9]{{0,2}}(?:[{thousands}][0-9]{{3}})+|[0-9]*+)"
    return re.compile(rf"[+-]?(?=[{decimal}]?[0-9]){whole}(?:[{decimal}][0-9]*+)?(?:e[+-]?[0-9]+)?")


DECIMAL_POINT = _style(",", ".")
DECIMAL_COMMA = _style(".", ",")


def bare(cell: str) -> str:
    """A number without its currency, percent sign or spaces between thousands."""
    return DECORATION.sub("", unicodedata.normalize("NFKC", cell).lower().replace("−", "-").strip())


def is_number(cell: str) -> bool:
    cell = bare(cell)
    return bool(DECIMAL_POINT.fullmatch(cell) or DECIMAL_COMMA.fullmatch(cell))


def parse_numbers(
    cells: list[str], rows: list[int], separator: str, account: Account
) -> np.ndarray:
    """A column's values, NaN where one is missing. The whole column decides what a comma means."""
    plain = [bare(cell) for cell in cells]
    present = [cell for cell in plain if cell not in MISSING]
    style = _style_of(present, separator, account)
    if style is None:
        row, cell = next(pair for pair in zip(rows, plain) if re.search("[0-9][.,]", pair[1]))
        raise GatelabError(
            _(
                "The mark in “{cell}” in row {row} of {name} could be a decimal mark or a "
                "thousands separator. Save the numbers without thousands separators, in a "
                "comma-separated file or a workbook.",
                cell=cell,
                row=row,
                name=account.file,
            )
        )
    to_python = str.maketrans({",": ""} if style is DECIMAL_POINT else {".": "", ",": "."})
    values = np.full(len(cells), np.nan)
    for index, cell in enumerate(plain):
        if cell in MISSING:
            continue
        if not style.fullmatch(cell) or abs(value := float(cell.translate(to_python))) > LARGEST:
            raise GatelabError(
                _(
                    "Row {row} of {name} has “{cell}” where a number belongs. Write it like the "
                    "other numbers and below {limit:g}, or leave the cell empty.",
                    row=rows[index],
                    name=account.file,
                    cell=shorten(cells[index]),
                    limit=LARGEST,
                )
            )
        values[index] = value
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
