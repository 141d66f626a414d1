"""Texts from a user's file: with labels, in pairs, or one a line."""

import re
import unicodedata
from collections import Counter
from itertools import compress
from typing import NamedTuple

from ..messages import GatelabError, _, listing, shorten
from . import headers
from .account import Account
from .numbers import DECIMAL_POINT, MISSING, bare, is_number
from .source import Source
from .table import Table, check_row_count, read_table
from .text import decode
from .workbook import is_workbook

MAX_CLASSES = 200
VECTORS = re.compile(r"(\d+ \d+\n)?(\S+([ \t]-?\d[\d.e-]*+){2,}+(?<=\d) ?(\n|\Z)){3}")
CUE = r"^(?:.+\n)?[\d:.,]+ --> [\d:.,]+.*\n"  # a subtitle's number and times
SUBTITLE_MARKUP = re.compile(
    rf"\AWEBVTT(?:.+\n|\n)|{CUE}|<[^<>\n]*>|\{{\\[^{{}}]*\}}", re.MULTILINE
)


class Texts(NamedTuple):
    texts: list[str]
    answers: list[str]  # a label or a second text for each; none for plain lines
    rows: list[int]  # where each is in the file
    account: Account

    def where(self, kept: list[bool], note: str | None = None) -> "Texts":
        """Some of the rows. With `note`, the account says which were left out."""
        if note:
            self.account.note(note, [row for row, keep in zip(self.rows, kept) if not keep])
        texts, answers = list(compress(self.texts, kept)), list(compress(self.answers, kept))
        return Texts(texts, answers, list(compress(self.rows, kept)), self.account)


def read_labelled(source: Source, columns: str | None = None, like: Account | None = None) -> Texts:
    """Texts and their labels. Labels that differ only in case or spacing are one label.

    A file whose columns are unclear is read `like` another with the same columns.
    """
    table = read_table(source)
    chosen = table.chosen(columns) if columns else _text_and_label(table)
    if len(chosen) != 2 and like and like.offered == table.account.offered:
        chosen = [column for name in like.columns for column in table.chosen(name)]
    if len(set(chosen)) != 2 or len(chosen) != 2:
        raise GatelabError(
            _(
                "Which columns of {name} hold the text and the label? Set columns to those two, "
                "in that order, by name or number. Its columns are: {names}.",
                name=source.name,
                names=listing(table.names.values()),
            )
        )
    found = _complete_rows(table, chosen, table.cells(chosen[0]), _labels(table, chosen[1]))
    counts = Counter(found.answers)
    if len(counts) > MAX_CLASSES:
        raise GatelabError(
            _(
                "The column {column} of {name} has {count:,} different labels, and the limit is "
                "{limit}. Set columns to the text and the label, in that order.",
                column=shorten(table.names[chosen[1]]),
                name=source.name,
                count=len(counts),
                limit=MAX_CLASSES,
            )
        )
    table.account.note("lone", [label for label, count in counts.items() if count == 1])
    return found


def read_pairs(source: Source, columns: str | None = None) -> Texts:
    """Texts and what each should be turned into."""
    table = read_table(source)
    chosen = table.chosen(columns) if columns else _source_and_target(table)
    if len(set(chosen)) != 2 or len(chosen) != 2:
        raise GatelabError(
            _(
                "Which columns of {name} hold the input and the output? Set columns to those two, "
                "in that order, by name or number. Its columns are: {names}.",
                name=source.name,
                names=listing(table.names.values()),
            )
        )
    return _complete_rows(table, chosen, table.cells(chosen[0]), table.cells(chosen[1]))


def read_text(source: Source, columns: str | None = None) -> tuple[str, Account]:
    """The text of any file as one string, in which each row of a table is a line."""
    if _is_table(source, columns):
        found = read_lines(source, columns)
        return "\n".join(found.texts), found.account
    text = _prose(source)
    return text, Account(file=source.name, count=text.count("\n") + 1)


def _is_table(source: Source, columns: str | None) -> bool:
    return bool(columns) or is_workbook(source) or source.name.lower().endswith((".csv", ".tsv"))


def _prose(source: Source) -> str:
    text = decode(source).rstrip()
    if VECTORS.match(text):
        raise GatelabError(
            _(
                "{name} holds word vectors, not text to learn from. Open it with “gatelab import”, "
                "or choose a file of sentences.",
                name=source.name,
            )
        )
    return SUBTITLE_MARKUP.sub("", text) if re.search(CUE, text[:2000], re.MULTILINE) else text


def read_lines(source: Source, columns: str | None = None) -> Texts:
    """The lines of a plain text, empty ones too, or the cells in one column of a table."""
    if not _is_table(source, columns):
        text = _prose(source)
        check_row_count(text.count("\n"), source.name)
        lines = list(map(str.rstrip, text.split("\n")))
        account = Account(file=source.name, is_shipped=source.is_shipped)
        account.keep(list(filter(None, lines)))
        return Texts(lines, [], list(range(1, len(lines) + 1)), account)
    table = read_table(source)
    chosen = table.chosen(columns) if columns else _text_column(table)
    if len(chosen) != 1:
        raise GatelabError(
            _(
                "Which column of {name} holds the text? Set columns to it, by name or number. "
                "Its columns are: {names}.",
                name=source.name,
                names=listing(table.names.values()),
            )
        )
    return _complete_rows(table, chosen, table.cells(chosen[0]))


def _complete_rows(table: Table, chosen: list[int], *columns: list[str]) -> Texts:
    complete = list(map(all, zip(*columns)))
    if not any(complete):
        raise GatelabError(
            _(
                "No row of {name} is filled in all of these columns: {names}. Choose others.",
                name=table.account.file,
                names=listing(table.names[column] for column in chosen),
            )
        )
    table.account.columns = [table.names[column] for column in chosen]
    answers = columns[1] if len(columns) > 1 else []
    found = Texts(columns[0], answers, table.row_numbers, table.account).where(complete, "empty")
    table.account.keep(*filter(None, (found.texts, found.answers)))
    return found


def _labels(table: Table, column: int) -> list[str]:
    """One spelling for each label. Among numbers, 1.0 is 1 and "n/a" is no label."""
    cells, sample = table.cells(column), table.sample(column)
    numeric = sum(map(is_number, sample)) > 0.8 * len(sample)
    spelling = {}
    for cell in dict.fromkeys(cells):
        if DECIMAL_POINT.fullmatch(number := bare(cell).replace(",", ".")):
            spelling[cell] = f"{float(number):.15g}"
        elif numeric and number in MISSING:
            spelling[cell] = ""
        elif numeric and len(spelling) <= MAX_CLASSES and cells.count(cell) == 1:
            raise GatelabError(
                _(
                    "Row {row} of {name} has the label “{label}”, but the other labels are "
                    "numbers. Correct that row or delete it.",
                    row=table.row_numbers[cells.index(cell)],
                    name=table.account.file,
                    label=shorten(cell),
                )
            )
        else:
            spelling[cell] = (
                " ".join(unicodedata.normalize("NFKC", cell).casefold().rstrip(".").split()) or cell
            )
    return [spelling[cell] for cell in cells]


def _text_column(table: Table) -> list[int]:
    """The column of words that is named as text, or is much the longest. Several if unclear."""
    lengths = {}
    for column in table.names:
        sample = table.sample(column)
        if 2 * sum(map(headers.is_figure, sample)) < len(sample):
            lengths[column] = sum(map(len, set(sample))) / len(sample)  # repeats count once
    longest = [column for column in lengths if 2 * lengths[column] > max(lengths.values())]
    named = [column for column in table.named(headers.TEXT) if column in longest]
    return list(table.names) if len(table.names) == 1 else named or longest


def _text_and_label(table: Table) -> list[int]:
    text = _text_column(table)
    others = [column for column in table.names if column not in text]
    label = [column for column in table.named(headers.LABEL) if column in others] or others
    label = [column for column in label if headers.name_key(table.names[column]) not in headers.ID]
    if len(label) > 1:
        label = [column for column in label if _has_classes(table.sample(column))]
    return text + label if len(text) == 1 else []


def _has_classes(sample: list[str]) -> bool:
    return 2 <= len({cell.casefold() for cell in sample}) <= min(MAX_CLASSES, len(sample) / 2)


def _source_and_target(table: Table) -> list[int]:
    source, target = table.named(headers.SOURCE), table.named(headers.TARGET)
    if len(source) == len(target) == 1:
        return source + target
    if len(table.names) == 2:
        return list(table.names)
    counter = next(filter(table.is_counter, table.names), None)
    return [column for column in table.names if column != counter]
