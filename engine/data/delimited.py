"""Text with commas, semicolons or tabs, cut into rows of cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from ..messages import GatelabError, _
from .numbers import is_number

SAMPLE_ROWS, SAMPLE_CHARACTERS = 200, 500_000
NO_SEPARATOR = "\0"  # decoded text never holds one

# Between tabs, a quote opens a quoted cell only if it closes at the end of a cell without
# crossing both a tab and a line end. Any other is a stray one, and plain text.
OPENING_QUOTE = re.compile(
    r'"(?<![^\t\n]")(?:(?:(?:[^"\t]|"")*+|(?:[^"\n]|"")*+)"(?![^\t\n])|(?P<stray>[^\t\n]*))'
)


def find_separator(text: str) -> str:
    """Tab, semicolon or comma: the one that gives most rows one width."""
    sample = text.lstrip()[:SAMPLE_CHARACTERS]
    if _evenness(sample, "\t") > 0.5:
        return "\t"
    # Beside semicolons, a comma between digits is a decimal mark.
    if _evenness(sample, ";") >= max(0.51, _evenness(re.sub(r",(?<=\d,)(?=\d)", "", sample), ",")):
        return ";"
    lines = list(islice(filter(str.strip, sample.split("\n")), SAMPLE_ROWS))
    return "," if _evenness(sample, ",") > 0.5 and not _one_number_a_line(lines) else NO_SEPARATOR


def split_rows(text: str, separator: str, name: str) -> Iterator[list[str]]:
    """Every row, empty ones too, so that rows count as they do in a spreadsheet."""
    reader = csv.reader(
        _lines(text, separator),
        delimiter=separator,
        skipinitialspace=separator != "\t",
        strict=True,
    )
    rows_read = 0
    try:
        for row in reader:
            rows_read += 1
            yield row
    except csv.Error:
        raise GatelabError(
            _(
                "Row {row} of {name} has a quotation mark that does not close at the end of its "
                "cell, or a cell of more than {limit:,} characters. Correct that row.",
                row=rows_read + 1,
                name=name,
                limit=csv.field_size_limit(),
            )
        ) from None


def _evenness(sample: str, separator: str) -> float:
    """The share of rows with several cells, where those of an unusual width count for less."""
    widths: Counter[int] = Counter()
    rows = csv.reader(_lines(sample, separator), delimiter=separator)
    with suppress(csv.Error):  # `split_rows` names the row
        for row in islice((row for row in rows if "".join(row).strip()), SAMPLE_ROWS):
            widths[len(row)] += 1
    wide = [count for width, count in widths.items() if width > 1]
    return (3 * sum(wide) + max(wide)) / (4 * widths.total()) if wide else 0


def _lines(text: str, separator: str) -> Iterator[str]:
    if separator in ("\t", NO_SEPARATOR):
        text = OPENING_QUOTE.sub(_quote_stray, text)
    # A StringIO would take four bytes for every character.
    return io.TextIOWrapper(io.BytesIO(text.encode("utf-8")), encoding="utf-8")


def _quote_stray(cell: re.Match[str]) -> str:
    return cell[0] if cell["stray"] is None else '"' + cell[0].replace('"', '""') + '"'


def _one_number_a_line(lines: list[str]) -> bool:
    """Whether the commas lie inside numbers (12,5) rather than after a year or counter (2001,5)."""
    before_comma = [line.partition(",")[0] for line in lines[1:]]
    return (
        all(map(is_number, lines[1:]))
        and not all("," in line for line in lines)
        and len(set(before_comma)) < len(before_comma)
    )
