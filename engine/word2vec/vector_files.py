"""Reading other people's word vectors, a piece at a time: the files can be gigabytes.

GloVe's files have a word and its numbers on each line. word2vec's and fastText's .vec put the line
"WORDS DIMENSIONS" above those, and word2vec's binary form has each number as a float32.
"""

import codecs
import csv
import io
import re
import unicodedata
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np

from ..data.account import Account
from ..data.source import PACKED, ZIP, Source, unreadable
from ..learning import Array
from ..messages import N_, GatelabError, _, shorten
from .vectors import Vectors

MAX_WORDS, MAX_NUMBERS, MAX_DIM = 400_000, 120_000_000, 2000
LONGEST_WORD, LONGEST_NUMBER = 1000, 30  # bytes
LARGEST = 1e15  # of a number: the squares of larger ones overflow
PIECE = 2_000_000  # bytes
HEADER = re.compile(rb"\s*(\d{1,12})[ \t]+(\d{1,12})[ \t]*(?:\r\n?|\n)")
NOT_ASCII_TEXT = re.compile(rb"[^\t-\r -~]")
PROJECTOR = ("metadata.tsv", "vectors.tsv")

DAMAGED = N_("{name} is cut short or damaged. Download or save it again.")
NOT_VECTORS = N_(
    "{name} does not hold word vectors. gatelab reads word2vec's text and binary files, GloVe and "
    "fastText's .vec: UTF-8, with each word followed by its 2 to {most:,} numbers, and spaces "
    "between them."
)
BAD_LINE = N_("Line {line:,} of {name} should be a word and {dim} numbers, but is “{text}”.")
BLOATED = N_("{name} unpacks to far more than its words and numbers need, so it is not read.")
UNUSUAL_ZIP = N_("{name} is an unusual kind of zip file. Unpack it, and open the file inside.")
BAD_NUMBER = N_("In {name}, the vector of “{word}” has a number that is missing or too large.")
NOT_UTF_8 = N_("The words in {name} are not in UTF-8. Save the file again as UTF-8.")

Rows = tuple[list[bytes], Array]  # some words, and their vectors


class Loaded(NamedTuple):
    vectors: Vectors
    name: str  # of the file, or of the one in its archive
    stated: int  # words, by the file's first line; 0 where it does not say
    is_cut: bool  # at the limit
    repeats: int  # rows that were dropped because their word came before


def load_vectors(path: str | PathLike[str], limit: int = MAX_WORDS) -> Vectors:
    """The first `limit` words of a word2vec, GloVe or fastText .vec file, which may be packed."""
    return read_vectors(Path(path), limit).vectors


def read_vectors(source: Path | Source, limit: int = MAX_WORDS) -> Loaded:
    if not isinstance(limit, int) or limit < 2:
        raise GatelabError(_("The limit must be a whole number of words, at least 2."))
    account = Account(file=source.name)
    with account.refusing(DAMAGED), ExitStack() as opened:
        pieces = _pieces(source, account, opened)
        start = next(pieces, b"").removeprefix(codecs.BOM_UTF8)
        header = HEADER.match(start)
        start = start[header.end() :] if header else start
        found = _numbers_at_end(start.lstrip()[:100_000].split(b"\n")[0].split(b"\r")[0])
        stated, dim = map(int, header.groups()) if header else (0, found)
        if not 2 <= dim <= MAX_DIM:
            raise account.fault(NOT_VECTORS, most=MAX_DIM)
        limit, pieces = min(limit, MAX_NUMBERS // dim), chain([start], pieces)
        if found < 2 and NOT_ASCII_TEXT.search(start[:1000]):
            rows = _binary_rows(pieces, dim, stated, account)
        else:
            rows = _text_rows(pieces, dim, header[0].count(b"\n") if header else 0, account)
        labels, numbers, is_cut = _gather(rows, dim, limit, account)

    words = _decoded(labels, account)
    vectors = Vectors(words, numbers)
    if vectors.has_repeats:
        firsts = sorted(dict(zip(reversed(words), reversed(range(len(words))))).values())
        vectors = Vectors([words[k] for k in firsts], numbers[firsts])
    if len(vectors) < 2:
        raise account.fault(N_("{name} holds fewer than two different words."))
    return Loaded(vectors, account.file, stated, is_cut, len(words) - len(vectors))


def _pieces(source: Path | Source, account: Account, opened: ExitStack) -> Iterator[bytes]:
    """The unpacked bytes. Only as much is ever unpacked as the words that are kept take up."""
    if isinstance(source, Source):
        file: IO[bytes] = io.BytesIO(source.content)
    elif source.is_dir():
        return _joined(*(_open(source / name, opened) for name in PROJECTOR))
    else:
        file = _open(source, opened)
    start = file.read(8)
    file.seek(0)
    if start.startswith(ZIP):
        archive = zipfile.ZipFile(file)
        if any(part.compress_type > zipfile.ZIP_DEFLATED for part in archive.infolist()):
            raise account.fault(UNUSUAL_ZIP)  # zipfile cannot unpack those a piece at a time
        if set(PROJECTOR) <= set(archive.namelist()):
            return _joined(*map(archive.open, PROJECTOR))
        largest = max(archive.infolist(), key=lambda part: part.file_size)
        file, account.file = archive.open(largest), largest.filename
    for magic, packer in PACKED.items():
        if start.startswith(magic):
            file = packer.open(file)
    return iter(lambda: file.read(PIECE) + file.readline(PIECE), b"")


def _open(path: Path, opened: ExitStack) -> IO[bytes]:
    try:
        return opened.enter_context(path.open("rb"))
    except OSError as error:
        raise unreadable(path, error) from None


def _joined(words: IO[bytes], numbers: IO[bytes]) -> Iterator[bytes]:
    """The Embedding Projector's two files, as the lines of one."""
    while piece := numbers.read(PIECE) + numbers.readline(PIECE):
        yield b"".join(
            words.readline(LONGEST_WORD).strip() + b" " + line for line in piece.splitlines(True)
        )


def _text_rows(pieces: Iterator[bytes], dim: int, above: int, account: Account) -> Iterator[Rows]:
    for piece in pieces:
        lines = piece.splitlines()
        split = [line.split(None, 1) for line in lines if line.strip()]
        if len(piece) > (len(split) + 10) * (LONGEST_WORD + LONGEST_NUMBER * dim):
            raise account.fault(BLOATED)
        if split:
            yield _all_at_once(split, dim) or _line_by_line(lines, dim, above, account)
        above += len(lines)


def _all_at_once(split: list[list[bytes]], dim: int) -> Rows | None:
    """None unless every line is one word and `dim` numbers."""
    import pandas as pd  # slow to load, but it reads numbers three times as fast as NumPy

    try:
        rows = io.BytesIO(b"\n".join(rest for _word, rest in split))
        as_written = {"header": None, "na_filter": False, "quoting": csv.QUOTE_NONE}
        numbers = pd.read_csv(rows, sep=r"\s+", dtype=np.float32, **as_written).to_numpy()
    except ValueError:
        return None
    words = [word for word, _rest in split]
    return (words, numbers) if numbers.shape == (len(words), dim) else None


def _line_by_line(lines: list[bytes], dim: int, above: int, account: Account) -> Rows:
    """Slower, but it takes words with spaces in them, as GloVe has, and can name a faulty line."""
    words, numbers = [], []
    for number, line in enumerate(lines, above + 1):
        if not line.strip():
            continue
        if _numbers_at_end(line) != dim:
            text = shorten(line[:200].decode("utf-8", "replace"))
            raise account.fault(BAD_LINE, line=number, dim=dim, text=text)
        word, *fields = line.strip().rsplit(None, dim)
        words.append(word)
        numbers.append([float(field) for field in fields])
    return words, np.array(numbers)


def _numbers_at_end(line: bytes) -> int:
    """The first field is a word, also where it is “1984”."""
    fields = line.split()[1:]
    for count, field in enumerate(reversed(fields)):
        try:
            float(field)
        except ValueError:
            return count
    return len(fields)


def _binary_rows(pieces: Iterator[bytes], dim: int, left: int, account: Account) -> Iterator[Rows]:
    size, rest = 4 * dim, b""
    for piece in pieces:
        piece, at, words, rows = rest + piece, 0, [], []
        last = len(piece) - size
        while left and 0 <= (space := piece.find(b" ", at, at + LONGEST_WORD)) < last:
            words.append(piece[at:space].lstrip())
            at, left = space + 1 + size, left - 1
            rows.append(piece[space + 1 : at])
        rest = piece[at:]
        yield words, np.frombuffer(b"".join(rows), "<f4").reshape(-1, dim)
        if len(rest) > LONGEST_WORD + size or not all(words):
            raise account.fault(DAMAGED)
    if left or rest.strip():
        raise account.fault(DAMAGED)


def _gather(
    rows: Iterator[Rows], dim: int, limit: int, account: Account
) -> tuple[list[bytes], Array, bool]:
    """The first `limit` words, their vectors, and whether there were more."""
    labels: list[bytes] = []
    table = np.empty((limit, dim), np.float32)  # memory is only taken as it fills
    for words, numbers in rows:
        room = limit - len(labels)
        if not (is_sound := (abs(numbers[:room]) < LARGEST)).all():
            word = words[is_sound.all(axis=1).argmin()].decode("utf-8", "replace")
            raise account.fault(BAD_NUMBER, word=shorten(word))
        table[len(labels) : len(labels) + len(words)] = numbers[:room]
        labels += words[:room]
        if len(words) > room:
            return labels, table, True
    table.resize((len(labels), dim), refcheck=False)
    return labels, table, False


def _decoded(labels: list[bytes], account: Account) -> list[str]:
    """word2vec's C code cuts long words in the middle of a letter, so a few may be broken."""
    text = unicodedata.normalize("NFC", b"\n".join(labels).decode("utf-8", "replace"))
    words = text.split("\n") if labels else []
    if len(words) != len(labels) or not all(words):
        raise account.fault(DAMAGED)
    broken = "\N{REPLACEMENT CHARACTER}"
    if broken in text and sum(broken in word for word in words) > len(words) / 100:
        raise account.fault(NOT_UTF_8)
    return words
