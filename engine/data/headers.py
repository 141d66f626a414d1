"""Where a table starts, and what the names of its columns usually mean."""

import re
from collections import Counter
from collections.abc import Sequence

from .delimited import SAMPLE_ROWS
from .numbers import MISSING

MAX_TITLE_ROWS = 30


def _names(words: str) -> set[str]:
    return set(words.split())


TEXT = _names("text sentence review document comment tweet message name 문장 리뷰 내용 텍스트 이름")
LABEL = _names("label labels class sentiment category target 레이블 라벨 감정 분류")
SOURCE = _names("source src input question 입력 원문 질문")
TARGET = _names("target tgt output answer translation 출력 번역 정답")
TIME = _names(
    "date time datetime timestamp year month week day period 날짜 일자 일시 연도 년도 연월"
)
ID = _names("id index idx no row unnamed0 번호 순번")
KNOWN = TEXT | LABEL | SOURCE | TARGET | TIME | {"id", "value", "english", "korean"}

MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
NUMBER_OR_DATE = re.compile(rf"(?:[\W\d년월일원]|{MONTH}|[ap]m|(?<=\d)[etzq])++", re.IGNORECASE)


def name_key(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def find_header(rows: Sequence[Sequence[str]], numbers: Sequence[int]) -> tuple[int, bool]:
    """How many rows lie above the table, and whether its first row names the columns."""
    filled = [sum(map(bool, row)) for row in rows[:SAMPLE_ROWS]]
    usual = Counter(reversed(filled)).most_common(1)[0][0]
    least = min(2, usual)
    header = None
    for index, count in enumerate(filled[:MAX_TITLE_ROWS]):
        # A header is the first row, or follows an empty row or rows that are narrower than it.
        after_gap = index > 0 and numbers[index] > numbers[index - 1] + 1
        after_title = max(filled[:index], default=0) < max(min(count, usual), 2)
        wide_enough = count >= max(least, usual - 1)
        if wide_enough and (after_gap or after_title) and _is_header(rows, index, header is None):
            header = index
        elif count >= usual and header is not None and index > header + 1:
            break
    if header is not None:
        return header, True
    first_wide = (at for at, count in enumerate(filled) if count >= least or is_figure(rows[at][0]))
    return next(first_wide), False


def _is_header(rows: Sequence[Sequence[str]], index: int, first_guess: bool) -> bool:
    """Whether a row is unlike those below it."""
    row, below = rows[index], rows[index + 1 : index + 1 + 10 * SAMPLE_ROWS]
    short = all(len(cell.split()) <= 3 for cell in row)
    unlike = False
    for column, cell in enumerate(row):
        others = [other[column] for other in below if len(other) > column and other[column]]
        labels = {other.casefold() for other in others}
        if cell.casefold() in MISSING:
            continue
        if cell.casefold() in labels:
            return False
        figures = 2 * sum(map(is_figure, others[:SAMPLE_ROWS])) > len(others[:SAMPLE_ROWS])
        if figures and is_figure(cell):
            return False
        new_label = short and first_guess and 0 < 3 * len(labels) <= len(others)
        unlike |= figures or new_label or (short and name_key(cell) in KNOWN)
    return unlike


def is_figure(cell: str) -> bool:
    return bool(NUMBER_OR_DATE.fullmatch(cell) and re.search(r"\d", cell))
