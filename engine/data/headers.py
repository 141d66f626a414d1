"""Where a table starts, and what the names of its columns usually mean."""

import re
from collections import Counter
from collections.abc import Sequence

from .grid import SAMPLE_ROWS
from .numbers import is_missing, is_number

MAX_TITLE_ROWS = 100

# Each is a pattern for a whole name, in lower case and without spaces, punctuation or units.
TEXT = ".*(text|sentence|review|comment|tweet|message|content)s?|document|body|names?"
TEXT += "|문장|리뷰|댓글|본문|내용|텍스트|이름"
NAME = ".*(names?|이름|성명)"
LABEL = ".*(label|sentiment)s?|class|category|target|polarity|레이블|라벨|감정|분류"
POLARITY = "(?i)pos(itive)?|neg(ative)?|neutral|긍정|부정|중립"  # of cells
RATING = ".*(rating|stars)|score|overall|emotion|topic|intent|평점|별점"
SOURCE, TARGET = "source|src|input|question|입력|원문|질문", "target|tgt|output|answer|translation"
TARGET += "|출력|번역문?|정답|답변"
VALUE = "close|closelast|종가", "(obs)?value|y|price|값"  # the likelier first
ID = "(text|tweet|user|review|phrase|sentence)?id|index|idx|no|row|unnamed0|rownames|번호|순번"
YEAR, DAY = "year|yr|연도|년도?|연", "day|dy|dd|doy|일"
MONTH, QUARTER = "month|mo|mm|week|period|월|주차?", "quarter|qtr|분기"
HOUR, MINUTE = "hour(ending)?|hr|hh|time|시|시간|시각|시간대", "minute|분"
DATE = "(.*[^p])?date|(date)?time(stamp)?|ds|datum|fecha|날짜|.*(일자|일시|[연년]월일?)|시점|기간"
TIME = "|".join([DATE, YEAR, QUARTER, MONTH, DAY, HOUR])
LISTED = "id|value|word|title|item|species|animal|dinosaur|city|country|place"
KNOWN = "|".join([TEXT, LABEL, SOURCE, TARGET, TIME, LISTED, "english.*|korean|en|ko|한국어|영어"])

MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
DATE_WORD = rf"(?:{MONTHS}|mon|tue|wed|thu|fri|sat|sun)[a-z]{{0,6}}|[a-z][a-z]t\b|utc|오[전후]|분기"
AFTER_DIGIT = "[ap]m|st|nd|rd|th|[tzqmwhp]"
FIGURE = re.compile(
    rf"(?i)(?:{DATE_WORD}|[\W\d년월화수목금토일시분초주年月日]|(?<=[\d -])(?:{AFTER_DIGIT})|^q)++"
)


def means(name: str, pattern: str) -> bool:
    return bool(
        re.fullmatch(pattern, re.sub(r"^\d+\. |(?<=.)[(\[].*|[\W_]", "", name[:80].casefold()))
    )


def is_figure(cell: str) -> bool:
    """Whether a cell is a number, a date or a time of day."""
    return len(cell) < 60 and bool(
        re.search(r"\d", cell) and (FIGURE.fullmatch(cell) or is_number(cell))
    )


def find_header(rows: Sequence[Sequence[str]], numbers: Sequence[int]) -> tuple[int, bool]:
    """How many rows lie above the table, and whether its first row names the columns."""
    filled = [sum(map(bool, row)) for row in rows[:SAMPLE_ROWS]]
    usual = Counter(reversed(filled)).most_common(1)[0][0]
    least = min(2, usual)
    header, widest = None, 0
    for index, count in enumerate(filled[:MAX_TITLE_ROWS]):
        # A header is the first row, or follows an empty row, comments or narrower rows.
        after_gap = index > 0 and numbers[index] > numbers[index - 1] + 1
        after_title = widest < max(min(count, usual), 2)
        wide_enough = count >= max(least, usual - 1) or (index == 0 and count > usual / 2 >= 2)
        if wide_enough and (after_gap or after_title) and _is_header(rows, index, header is None):
            header = index
        elif count >= usual and header is not None and index > header + 1:
            break
        widest = max(widest, 0 if re.match("#.", rows[index][0]) else count)
    if header is not None:
        return header, True
    first_wide = (at for at, count in enumerate(filled) if count >= least or is_figure(rows[at][0]))
    return next(first_wide), False


def _is_header(rows: Sequence[Sequence[str]], index: int, first_guess: bool) -> bool:
    """Whether a row is unlike those below it."""
    row, below = rows[index], rows[index + 1 :]
    short = all(len(cell.split()) <= 3 for cell in row)
    if list(row[-2:]) == ["0", "1"] and not any(is_figure(other[-2]) for other in below):
        return True  # as pandas heads columns that have no names
    unlike = False
    for column, cell in enumerate(row):
        if is_missing(cell) and not cell.isalpha():
            continue
        others = [other[column] for other in below if other[column]]
        labels = {other.casefold() for other in others}
        figures = 2 * sum(map(is_figure, others[:SAMPLE_ROWS])) > len(others[:SAMPLE_ROWS])
        if cell.casefold() in labels or (figures and is_figure(cell)):
            return False
        new_label = short and first_guess and 0 < 3 * len(labels) <= len(others)
        unlike |= figures or new_label or (short and means(cell, KNOWN))
    return unlike


def heads_list(first: str, others: list[str], file: str) -> bool:
    """Whether a word names its file, or alone breaks the order or the case of those below it."""
    keys = [other.casefold() for other in others]
    out_of_order = keys == sorted(keys) and first.casefold() > min(keys[1:], default="")
    cases = {(other.islower(), other.isupper()) for other in others}
    odd_case = len(cases) == 1 and (first.islower(), first.isupper()) not in cases
    names_file = len(first) > 3 and first.casefold() in file.casefold()
    return first.isalpha() and (names_file or (len(others) >= 10 and (out_of_order or odd_case)))
