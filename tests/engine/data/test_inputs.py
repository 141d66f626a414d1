"""Invented files in the shapes that people really use, each with its right reading."""

from pathlib import Path

import numpy as np
import pytest

from gatelab.engine.data.series import read_series
from gatelab.engine.data.source import Source
from gatelab.engine.data.texts import read_labelled, read_lines, read_pairs, read_text
from gatelab.engine.data.tokens import choose_tokens, tokenize
from gatelab.engine.messages import GatelabError

FIRST_REVIEW = "the lamp from stall 0 was broken and broken"


def given(name):
    return Source.read(Path(__file__).parent / "inputs" / name)


def notes(found):
    return " ".join(found.account.notes())


@pytest.mark.parametrize(
    ("name", "columns", "count", "first", "last", "start"),
    [
        ("krx-yyyymmdd-newest-first.csv", "종가", 60, 5000, 5590, "2021-03-01"),
        ("krx-yyyymmdd-newest-first.csv", None, 60, 5000, 5590, "2021-03-01"),
        ("month-names-newest-first.csv", None, 96, 100, 577, "2015-01"),
        ("month-dot-year.csv", None, 96, 100, 575, "2015-01"),
        ("newest-first-with-overlap.csv", None, 62, 100, 159, "2021-03-01"),
        ("hourly.xlsx", None, 500, 100, 848.5, "2023-11-01T09"),
        ("header-name-with-digits.csv", "pm2.5", 72, 68, 5, "2021-03-01"),
        ("yfinance-three-row-header.csv", "Close", 60, 100.35, 97.07, "2021-03-01"),
        ("kosis-long.csv", None, 36, 100, 110.5, "2019-01"),
        ("kosis-dates-across.csv", None, 36, 100, 110.5, "2019-01"),
        ("datamarket-footer.csv", None, 36, 100, 135, "2019-01"),
        ("asterisk-missing.csv", None, 40, np.nan, -0.18, "1950"),
        ("volume-suffix.csv", "Vol.", 60, 78_300, 20_460, "2021-03-01"),
        ("ohlc.csv", None, 60, 100.55, 97.27, "2021-03-01"),
        ("two-shops-per-date.csv", "shop=south", 60, 899, 895, "2021-03-01"),
        (
            "stations-compact-time-newest-first.csv",
            "농도,측정소명=나구",
            72,
            210.5,
            281.5,
            "2022-05",
        ),
    ],
)
def test_series(name, columns, count, first, last, start):
    found = read_series(given(name), columns)
    assert len(found.values) == count
    np.testing.assert_array_equal(found.values[[0, -1]], [first, last])
    assert found.moments[0] == np.datetime64(start)


@pytest.mark.parametrize(
    ("name", "first", "count", "step"),
    [
        ("ampm-ko-desc.csv", 0, 72, 1),
        ("date-desc-hour-asc.csv", 0, 72, 1),
        ("hour-24.csv", 1, 72, 1),
        ("two-digit-years.csv", 1, 120, 31 * 24),
    ],
)
def test_series_that_count_upwards(name, first, count, step):
    found = read_series(given(name))
    assert found.values.tolist() == list(range(first, first + count))
    assert np.diff(found.moments).max() == np.timedelta64(step, "h")


@pytest.mark.parametrize(
    ("name", "note"),
    [
        ("newest-first-with-overlap.csv", "more than once (2): 2021-03-31, 2021-04-01"),
        ("sentinel-missing.csv", "-200 looks like a code for a missing value"),
        ("ohlc.csv", "were taken: Close"),
        ("datamarket-footer.csv", "below the table were left out: 39"),
        ("kosis-long.csv", "read as cp949"),
    ],
)
def test_what_was_decided_is_said(name, note):
    assert note in notes(read_series(given(name)))


def test_a_code_for_missing_is_not_trained_on():
    values = read_series(given("sentinel-missing.csv")).values
    assert np.flatnonzero(np.isnan(values)).tolist() == [20, 21, 53]


def test_a_tab_before_each_date_is_no_separator():
    found = read_series(given("tab-before-date.csv"), "평균기온(℃)")
    assert len(found.account.offered) == 4
    assert (found.times[0], found.values[0]) == ("2021-03-01", 10)


@pytest.mark.parametrize(
    ("name", "columns", "question"),
    [
        ("two-shops-per-date.csv", None, "each shop: north, south.*shop=north"),
        ("stations-compact-time-newest-first.csv", "농도", "each 측정소명: 가구, 나구"),
    ],
)
def test_several_series_get_a_question(name, columns, question):
    with pytest.raises(GatelabError, match=question):
        read_series(given(name), columns)


@pytest.mark.parametrize(
    ("name", "columns", "labels"),
    [
        ("reviews.jsonl", ["text", "label"], {"neg", "pos"}),
        ("reviews.csv.gz", ["text", "label"], {"0", "1"}),
        ("reviews.zip", ["text", "label"], {"0", "1"}),
        ("spill-columns.csv", ["v2", "v1"], {"bad", "fine"}),
        ("s140.csv", ["6", "1"], {"0", "4"}),
        ("fasttext.txt", ["2", "1"], {"neg", "pos"}),
        ("fasttext-commas.txt", ["2", "1"], {"neg", "pos"}),
    ],
)
def test_labelled_texts(name, columns, labels):
    found = read_labelled(given(name))
    assert (found.account.columns, set(found.answers), len(found.texts)) == (columns, labels, 60)
    assert found.texts[0].endswith(FIRST_REVIEW)


@pytest.mark.parametrize(
    ("name", "first"),
    [
        ("pairs-attribution.txt", ("I count 0 clocks.", "나는 0개를 센다.")),
        ("qa-label.csv", ("0번 버스 언제 와?", "1분 뒤에 와요.")),
    ],
)
def test_pairs_take_the_first_two_columns(name, first):
    found = read_pairs(given(name))
    assert (found.texts[0], found.answers[0], len(found.texts)) == (*first, 40)


@pytest.mark.parametrize(
    ("name", "encoding"), [("russian-cp1251.txt", "cp1251"), ("japanese-sjis.txt", "cp932")]
)
def test_other_encodings_are_read_and_named(name, encoding):
    found = read_lines(given(name))
    assert found.texts == given(name).content.decode(encoding).rstrip().splitlines()
    assert encoding in notes(found)


@pytest.mark.parametrize(
    ("name", "columns"),
    [("table-for-word2vec.csv", None), ("table-for-word2vec.csv", "text"), ("subtitles.srt", None)],
)
def test_only_the_text_is_read(name, columns):
    lines = list(filter(None, read_text(given(name), columns)[0].split("\n")))
    assert lines == read_labelled(given("reviews.jsonl")).texts


def test_words_follow_the_script():
    chinese, tibetan = (
        read_text(given(x))[0] for x in ("chinese-utf8-word2vec.txt", "tibetan.txt")
    )
    assert choose_tokens([chinese]) == choose_tokens([chinese], keep_spaced_words=True) == "char"
    assert choose_tokens(["커피는 씨앗을 볶아 만든다"], keep_spaced_words=True) == "word"
    assert tokenize(tibetan, choose_tokens([tibetan]))[:2] == ["ཐུགས", "ཆོས"]


@pytest.mark.parametrize(
    ("read", "name", "cause"),
    [
        (read_lines, "korean-utf8-cut-short.txt", "cut short"),
        (read_text, "vectors-glove.txt", "holds word vectors"),
        (read_labelled, "conll.conll", "one token in each row"),
    ],
)
def test_other_kinds_of_file_are_named(read, name, cause):
    with pytest.raises(GatelabError, match=cause):
        read(given(name))
