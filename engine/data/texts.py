"""Texts from a user's file: with labels, in pairs, or one a line."""

import re
import unicodedata
from collections import Counter
from functools import partial
from itertools import compress, dropwhile
from typing import NamedTuple

import numpy as np

from ..messages import N_, listing, shorten
from . import headers
from .account import Account
from .encoding import decode
from .grid import SAMPLE_ROWS, check_size, read_grid
from .numbers import DECIMAL_POINT, bare, is_missing, is_number
from .source import Source, unpack
from .table import Table, read_table

MAX_CLASSES = 200
TABLES = (".csv", ".tsv", ".jsonl", ".ndjson", ".json")
VECTORS = re.compile(rb"(\d+ \d+\s+)?(\S+([ \t]-?\d\.[\de-]++){2,}+ ?\r?\n){3}|\d+ \d+\n\S+ .*\0")
CUE = r"^(?:.+\n)?[\d:.,]+ --> [\d:.,]+.*\n"  # a subtitle's number and times
SUBTITLE_MARKUP = re.compile(rf"\AWEBVTT(?:.+\n|\n)+|{CUE}|<[^<>\n]*>|\{{\\[^{{}}]*\}}", re.M)
IS_VECTORS = N_(
    "{name} holds word vectors, not text to learn from. Open it with “gatelab import” or under "
    "“Pretrained vectors” on the word2vec page, or choose a file of sentences."
)
IS_TAGGED = N_(
    "{name} has one token in each row, as files for tagging do (CoNLL). Use a file with a whole "
    "text and its label in each row."
)
WHICH_LABELLED = N_(
    "Which columns of {name} hold the text and the label? Set columns to those two, in that order, "
    "by name or number. Its columns are: {names}."
)
WHICH_PAIR = N_(
    "Which columns of {name} hold the input and the output? Set columns to those two, in that "
    "order, by name or number. Its columns are: {names}."
)
WHICH_TEXT = N_(
    "Which column of {name} holds the text? Set columns to it, by name or number. "
    "Its columns are: {names}."
)
MANY_LABELS = N_(
    "The column {column} of {name} has {count:,} different labels, and the limit is {limit}. "
    "Set columns to the text and the label, in that order."
)
ODD_LABEL = N_(
    "Row {row} of {name} has the label “{label}”, but the other labels are numbers. "
    "Correct that row or delete it."
)
TWO_LABELS = N_("Rows of {name} have several fastText labels (__label__). Keep one in each row.")
NO_ROW = N_("No row of {name} is filled in all of these columns: {columns}. Choose others.")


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
    """Texts and their labels. An unclear file is read `like` another with the same columns."""
    table = _table(*unpack(source), columns)
    account = table.account
    guess, sure = _text_and_label(table)
    if not columns and _is_tagged(table, guess[0]):
        raise account.fault(IS_TAGGED)
    if like and like.offered == account.offered and not sure:
        guess, sure = table.chosen(like.columns), True
    text, label = _settle(table, columns, guess, sure, 2, WHICH_LABELLED)
    found = _complete_rows(table, table.cells(text), _labels(table, label))
    if any(text.startswith("__label__") for text in found.texts[:1000]):
        raise account.fault(TWO_LABELS)
    counts = Counter(found.answers)
    if len(counts) > MAX_CLASSES:
        name = shorten(table.names[label])
        raise account.fault(
            MANY_LABELS, asks=True, column=name, count=len(counts), limit=MAX_CLASSES
        )
    account.note("lone", [label for label, count in counts.items() if count == 1])
    return found


def read_pairs(source: Source, columns: str | None = None) -> Texts:
    """Texts and what each should be turned into."""
    table = _table(*unpack(source), columns)
    named = table.named(headers.SOURCE)[:1] + table.named(headers.TARGET)[:1]
    varied = list(dropwhile(partial(_has_classes, table), _lengths(table)))
    counter = next(filter(table.is_counter, table.names), None)
    uncounted = [column for column in table.names if column != counter]
    guesses = [named, varied, uncounted, list(table.names)]
    guess = next((guess[:2] for guess in guesses if len(guess) > 1), [])
    first, second = _settle(table, columns, guess, True, 2, WHICH_PAIR)
    return _complete_rows(table, table.cells(first), table.cells(second))


def read_lines(source: Source, columns: str | None = None, of_names: bool = False) -> Texts:
    """The lines of a plain text, empty ones too, or the cells in one column of a table."""
    source, account = unpack(source)
    if _is_table(source, columns):
        return _column(source, account, columns, of_names)
    text = _prose(source, account)
    check_size(account, text.count("\n"))
    lines = list(map(str.rstrip, text.split("\n")))
    account.keep(list(filter(None, lines)))
    return Texts(lines, [], list(range(1, len(lines) + 1)), account)


def read_text(source: Source, columns: str | None = None) -> tuple[str, Account]:
    """The text of any file as one string, in which each row of a table is a line."""
    source, account = unpack(source)
    if VECTORS.match(source.content[:100_000]):
        raise account.fault(IS_VECTORS)
    top = source.content[:200].decode("utf-8", "replace").partition("\n")[0].split("\t")
    if _is_table(source, columns) or (top[1:] and any(headers.means(x, headers.TEXT) for x in top)):
        return "\n".join(_column(source, account, columns).texts), account
    text = _prose(source, account)
    account.count = text.count("\n") + 1
    return text, account


def _is_table(source: Source, columns: str | None) -> bool:
    return bool(columns) or source.is_workbook or source.name.lower().endswith(TABLES)


def _table(source: Source, account: Account, columns: str | None) -> Table:
    return read_table(read_grid(source, account), account, columns)


def _prose(source: Source, account: Account) -> str:
    text = decode(source, account).rstrip()
    return SUBTITLE_MARKUP.sub("", text) if re.search(CUE, text[:2000], re.MULTILINE) else text


def _column(source: Source, account: Account, columns: str | None, of_names: bool = False) -> Texts:
    table = _table(source, account, columns)
    names = table.named(headers.NAME, list(_lengths(table))) if of_names else []
    guess = names[:1] or _text_columns(table)
    (column,) = _settle(table, columns, guess[:1], len(guess) == 1, 1, WHICH_TEXT)
    return _complete_rows(table, table.cells(column))


def _settle(
    table: Table, columns: str | None, guess: list[int], sure: bool, count: int, question: str
) -> list[int]:
    """The columns that the setting names, or else the guess, or else a question."""
    account = table.account
    chosen = table.chosen(table.items(columns)) if columns else guess
    fits = len(set(chosen)) == len(chosen) == count
    account.columns = [table.names[column] for column in (chosen if fits else guess)]
    if not fits or not (columns or sure):
        raise account.fault(question, asks=True)
    rivals = [at for at in table.names if at not in chosen and not table.is_counter(at)]
    if rivals and not (columns or account.is_shipped):
        account.note("guessed", account.columns)
    return chosen


def _complete_rows(table: Table, texts: list[str], answers: list[str] | None = None) -> Texts:
    account = table.account
    complete = list(map(all, zip(texts, answers or texts)))
    if not any(complete):
        raise account.fault(NO_ROW, asks=True, columns=listing(account.columns))
    found = Texts(texts, answers or [], table.row_numbers.tolist(), account)
    found = found.where(complete, "empty")
    account.keep(*filter(None, (found.texts, found.answers)))
    return found


def _labels(table: Table, column: int) -> list[str]:
    """One spelling for each label, whatever its case. Among numbers, 1.0 is 1 and n/a is none."""
    cells, sample = table.cells(column), table.sample(column)
    numeric = sum(map(is_number, sample)) > 0.8 * len(sample)
    spelling = {}
    for cell, count in Counter(cells).items():
        if numeric and is_missing(cell):
            spelling[cell] = ""
        elif DECIMAL_POINT.fullmatch(number := bare(cell).replace(",", ".")):
            spelling[cell] = f"{float(number):.15g}"
        elif numeric and count == 1 and len(spelling) <= MAX_CLASSES:
            row = table.row_numbers[cells.index(cell)]
            raise table.account.fault(ODD_LABEL, row=row, label=shorten(cell))
        else:
            plain = unicodedata.normalize("NFKC", cell).casefold().rstrip(".")
            spelling[cell] = " ".join(plain.split()) or cell
    return [spelling[cell] for cell in cells]


def _lengths(table: Table) -> dict[int, float]:
    """How much text each column of words has. Repeats count once; ids and links do not count."""
    figures = table.holding(
        lambda x: headers.is_figure(x) or re.fullmatch(r"\w+://\S+|(?a:[\w:-]*\d[\w:-]*)", x)
    )
    lengths = {at: sum(map(len, set(table.sample(at)))) for at in table.names if at not in figures}
    return {column: length for column, length in lengths.items() if length}


def _text_columns(table: Table) -> list[int]:
    """The column of words that is named as text, or is much the longest. Several if unclear."""
    lengths = _lengths(table)
    ranked = sorted(lengths, key=lambda column: -lengths[column]) or list(table.names)
    longest = [at for at in ranked if 2 * lengths.get(at, 1) > lengths.get(ranked[0], 1)]
    return table.named(headers.TEXT, longest)[:1] or longest


def _text_and_label(table: Table) -> tuple[list[int], bool]:
    """The best guess, and whether it is a sure one."""
    text = _text_columns(table)
    others = [at for at in table.names if at != text[0] and not table.named(headers.ID, [at])]
    filled = [at for at in others if table.rows[:, at].astype(bool).mean() > 0.5]
    classes = [at for at in filled if _has_classes(table, at)]
    named = table.named(headers.LABEL, others)
    polar = table.holding(re.compile(headers.POLARITY).fullmatch, classes)
    rated = table.named(headers.RATING, classes)
    label = table.named(headers.LABEL, classes)[:1] or named or polar or rated or classes or others
    return text[:1] + label[:1], len(label) == 1 and len(set(text) - set(label)) == 1


def _has_classes(table: Table, column: int) -> bool:
    sample = table.sample(column)
    return 2 <= len(set(map(str.casefold, sample))) <= len(sample) / 2


def _is_tagged(table: Table, column: int) -> bool:
    """Whether there are tags such as B-PER, or single words with an empty row after each few."""
    rows = table.rows[:SAMPLE_ROWS]
    tags = sum(bool(re.fullmatch(r"(.* )?(O|[BI]-\w+)", cell)) for cell in rows[:, -1])
    gaps = int((np.diff(table.row_numbers[:SAMPLE_ROWS]) > 1).sum())
    are_words = " " not in "".join(rows[:, column]) and len(set(rows[:, column])) < len(rows) - gaps
    return tags > 0.9 * len(rows) or (are_words and 2 < gaps < len(rows) / 3)
