"""A small table, and the kinds of file that the readers' tests save it in."""

import csv
import io
import zipfile

import openpyxl

from gatelab.engine.data.source import Source

TEXTS = [
    "A fine film, truly",
    'He said "no"; I left',
    "NA",
    "null",
    "None",
    "nan",
    "<s> =1+1 **x**",
]
TEXTS += ["![a](b) was a long and dull evening", "two\nlines of praise"]
LABELS = ["positive", "negative"] * 4 + ["positive"]
ROWS = [[text, label] for text, label in zip(TEXTS, LABELS)]
HEADER = ["what they wrote", "mood"]


def file(text, name="a.csv"):
    return Source(name, text.encode())


def delimited(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return file(text.getvalue())


def xlsx(rows, cells=None):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for place, value in (cells or {}).items():
        book.active[place] = value
    book.save(content)
    return Source("a.xlsx", content.getvalue())


def with_parts(book, parts):
    content = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(book.content)) as old,
        zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name, part in ({name: old.read(name) for name in old.namelist()} | parts).items():
            new.writestr(name, part)
    return Source(book.name, content.getvalue())


def zipped(parts):
    return with_parts(Source("a.zip", b"PK\x05\x06" + bytes(18)), parts)


def notes(found):
    return " ".join(found.account.sentences())
