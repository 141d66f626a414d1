"""Tables as CSV files that Excel opens safely."""

import codecs
import csv
import io
import math
from collections.abc import Iterable
from typing import Any


def csv_file(header: Iterable[str], rows: Iterable[Iterable[Any]]) -> bytes:
    return codecs.BOM_UTF8 + csv_lines([header, *rows])  # without the mark, Excel garbles Korean


def csv_lines(rows: Iterable[Iterable[Any]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in rows)
    return text.getvalue().encode("utf-8", "backslashreplace")


def _cell(value: Any) -> Any:
    if isinstance(value, float) and not math.isfinite(value):
        return None
    # A spreadsheet would run such text as a formula.
    is_formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if is_formula else value
