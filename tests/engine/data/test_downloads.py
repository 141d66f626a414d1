"""Whole files, as people download them."""

import contextlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gatelab.engine.data.series import read_series
from gatelab.engine.data.texts import read_labelled, read_text
from gatelab.engine.messages import GatelabError
from support.downloads import outcomes

from .tables import file


def test_a_download_is_read_right_unless_it_is_unclear():
    others = {name: outcome for name, outcome in outcomes().items() if outcome != "right"}
    assert others == dict.fromkeys(
        ["anomaly.txt", "weather.csv", "cases.csv", "survey.csv"], "asked"
    )


def test_a_year_in_each_row_and_a_month_in_each_column_is_one_series():
    months = "Jan,Feb,Mar,Apr,May,Jun,Jul,Aug,Sep,Oct,Nov,Dec"
    rows = [f"{2000 + y}," + ",".join(str(12 * y + m) for m in range(12)) for y in (2, 1, 0)]
    source = file("\n".join([f"Year,{months}", *rows]))
    assert read_series(source).values.tolist() == list(range(36))
    assert read_series(source, "Feb").values.tolist() == [1, 13, 25]


def test_prices_that_look_like_dates_stay_prices():
    prices = np.random.default_rng(0).normal(2000, 20, (40, 9)).round(2)
    rows = [",".join(map(str, row)) for row in prices]
    found = read_series(file("\n".join(["a,b,c,d,e,f,g,h,i", *rows])), "b")
    assert found.values.tolist() == prices[:, 1].tolist()


def test_further_columns_follow_the_order_of_time():
    found = read_series(file("date,a,b\n2021-01-02,5,7\n2021-01-01,9,\n"), "a,b")
    np.testing.assert_array_equal([found.values, found.inputs["b"]], [[9, 5], [np.nan, 7]])
    assert any("are not forecast: b." in note for note in found.account.notes())


@pytest.mark.parametrize(
    "text",
    [
        "t,y\n0.9,7\n0.35,9\n0.1,5\n",
        "t,date,y\n3,2021-01-03,7\n2,2021-01-02,9\n1,2021-01-01,5\n",
    ],
)
def test_a_first_chosen_column_that_runs_one_way_is_the_time(text):
    assert read_series(file(text), "t,y").values.tolist() == [5, 9, 7]


def test_series_told_apart_by_two_columns_are_picked_one_column_at_a_time():
    keys = [(day, shop, item) for day in range(10, 25) for shop in (1, 2) for item in (1, 2, 3)]
    rows = [
        f"2021-01-{day},{shop},{item},{1000 * shop + 100 * item + day}" for day, shop, item in keys
    ]
    source = file("\n".join(["date,shop,item,sales", *rows]))
    for columns, asked in ("sales", "each item: 1, 2, 3"), ("sales,item=3", "each shop: 1, 2"):
        with pytest.raises(GatelabError, match=asked):
            read_series(source, columns)
    assert read_series(source, "sales,item=3,shop=2").values.tolist() == list(range(2310, 2325))


@pytest.mark.parametrize("above", ["Reviews of 2024\n\n", "# text, label\n", "// exported\n"])
@pytest.mark.parametrize("form", ["{}\n{}\n", "[{},\n{}]"])
def test_json_may_have_a_title_or_a_comment(above, form):
    rows = form.format('{"text": "so good", "label": "a"}', '{"text": "bad", "label": "b"}')
    found = read_labelled(file(above + rows, "a.json"))
    assert found.texts == ["so good", "bad"]
    assert "Rows above the table were left out: 1." in found.account.notes()


def test_json_may_hold_a_nul():
    rows = '{"text": "so\\u0000 good", "label": 1}\n{"text": "bad", "label": 0}\n'
    assert read_labelled(file(rows, "a.jsonl")).texts == ["so good", "bad"]


def test_web_subtitles_lose_their_markup():
    text = "WEBVTT\nKind: captions\n\n00:01.000 --> 00:02.000 align:start\n<i>Good</i> day\n"
    assert read_text(file(text, "a.vtt"))[0] == "Good day"


TIMES = [
    *[
        "0",
        "1",
        "7",
        "12",
        "24",
        "30",
        "99",
        "2021",
        "20210301",
        "2019.1",
        "1e999",
        "May",
        "Q1",
        "pm",
        "오후",
        "시",
        "T",
        "+09:00",
    ],
    *":-./ ",
]
HEADERS = st.sampled_from(["date", "year", "month", "day", "hour", "minute", "quarter", "x"])
CELLS = st.lists(st.sampled_from(TIMES), max_size=5).map("".join)


@settings(max_examples=300)
@given(st.tuples(HEADERS, HEADERS), st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=4))
def test_any_times_give_a_rising_series_or_a_message(header, times):
    rows = [f"{first},{second},{7 * at % 5}.5" for at, (first, second) in enumerate(times)]
    with contextlib.suppress(GatelabError):
        moments = read_series(file("\n".join([",".join([*header, "value"]), *rows]))).moments
        assert moments is None or (moments[1:] >= moments[:-1]).all()
