"""However a time is written and whichever way the rows run, a series comes out oldest first."""

import numpy as np
import pandas as pd
import pytest

from gatelab import engine
from gatelab.engine.data.series import read_series
from gatelab.engine.data.source import Source
from gatelab.engine.messages import GatelabError

COUNT = 60
VALUES = np.random.default_rng(0).normal(500, 50, COUNT).round(1)

# Ways to write a time. A bar parts two columns.
HOURS = [
    *("{t:%Y-%m-%dT%H:%M:%SZ}", "{t:%Y/%m/%d %H:%M}", "{t:%d.%m.%Y %H:%M}", "{t:%Y%m%d%H}"),
    *("{t.month}/{t.day}/{t:%Y} {h12}:00 {t:%p}", "{t:%b %d, %Y} {h12}{t:%p}", "{t:%Y-%m-%d %H}"),
    *("{t:%a %b %d %H:%M:%S +0000 %Y}", "{t:%Y%m%d%H%M%S}", "{unix}", "{t:%d/%m/%Y %H.%M.%S}"),
    *("{t.year}. {t.month}. {t.day}. {half} {h12}:00:00", "{t:%Y}년 {t:%m}월 {t:%d}일 {t.hour}시"),
    *("{before:%Y%m%d}{h24:02}", "{before:%Y-%m-%d}:{h24:02}", "{t:%d.%m.%Y %H:%M} - {t:%H}:59"),
]
DAYS = [
    *("{t:%d/%m/%Y}", "{t:%m/%d/%y}", "{t:%d/%m/%y}", "{t:%y.%m.%d}", "{t:%Y%m%d}", "{t:%d%m%Y}"),
    *("{t:%b %d, %Y}", "{t:%B} {t.day}, {t:%Y}", "{t:%d-%b-%y}", "{t:%A, %d %B %Y}", "{t:%d%b%Y}"),
    *("{t:%Y.%m.%d}(월)", "{t.year}年{t.month}月{t.day}日", "{t:%B} {t.day}th {t:%Y}"),
]
MONTHS = [
    *("{t:%YM%m}", "{t:%Y %b}", "{t:%b-%y}", "{t:%y-%b}", "{t:%Y%m}", "{t:%Y.%m}", "{t:%m/%Y}"),
    *("{t.year}.{t.month}", "{t:%Y}년 {t.month}월", "{t:%Y.%m} p)", "{t:%d/%m/%Y}", "{t:%m/%d/%Y}"),
]
QUARTERS = ["{t.year}Q{q}", "{t.year}-Q{q}", "Q{q} {t.year}", "{q}Q{t:%y}", "{t.year}.{q}/4"]
QUARTERS += ["{t.year}년 {q}분기"]
SPLIT = [
    ("h", "Date|Time", "{t:%m/%d/%Y}|{h12}:00 {t:%p}"),
    ("h", "날짜|시간", "{before:%Y%m%d}|{h24}"),
    ("h", "date|time", "{t:%Y%m%d}|{t.hour}00"),
    ("h", "YEAR|MO|DY|HR", "{t.year}|{t.month}|{t.day}|{t.hour}"),
    ("15min", "year|month|day|hour|minute", "{t.year}|{t.month}|{t.day}|{t.hour}|{t.minute}"),
    ("D", "Day|Date", "{t:%a}|{t:%d/%m/%Y}"),
    ("D", "Day|Month|Year", "{t.day}|{t.month}|{t.year}"),
    ("D", "Year|Month|Date", "{t.year}|{t:%b}|{t:%Y-%m-%d}"),
    ("MS", "Year|Month", "{t.year}|{t:%B}"),
    ("MS", "연도|월", "{t.year}년|{t.month}월"),
    ("MS", "Year|Period", "{t.year}|M{t:%m}"),
    ("QS", "Year|Quarter", "{t.year}|{q}"),
]
FORMS = SPLIT + [
    (step, "when", form)
    for step, forms in {"h": HOURS, "D": DAYS, "MS": MONTHS, "QS": QUARTERS}.items()
    for form in forms
]
FORMS += [("YS", "Year", "{t.year}"), ("YS", "연도", "{t.year}년")]


def written(form, t, at):
    before = t - pd.Timedelta(hours=1)
    return form.format(
        **{"t": t, "at": at, "q": t.quarter, "unix": int(t.timestamp()), "before": before},
        **{"h12": t.hour % 12 or 12, "h24": before.hour + 1, "half": ("오전", "오후")[t.hour > 11]},
    )


def table(step, header, form, order):
    times = pd.date_range("1998-11-20", periods=COUNT, freq=step)
    rows = [f"{written(form, t, at)}|{VALUES[at]}" for at, t in enumerate(times)]
    lines = [f"{header}|amount", *(rows[at] for at in order)]
    text = "\n".join('"' + line.replace("|", '","') + '"' for line in lines)
    return Source("a.csv", text.encode()), times


@pytest.mark.parametrize(("step", "header", "form"), FORMS)
def test_dates_in_any_order(step, header, form):
    for order in range(COUNT), range(COUNT)[::-1], np.random.default_rng(1).permutation(COUNT):
        source, times = table(step, header, form, order)
        found = read_series(source)
        np.testing.assert_array_equal(found.values, VALUES)
        np.testing.assert_array_equal(found.moments, times)


@pytest.mark.parametrize(
    ("step", "header", "form"),
    [
        ("W", "week", "{t:%G-W%V}"),
        ("W", "Year|Week", "{t:%G}|{t:%V}"),
        ("W", "Week", "Week {at}"),
        ("YS", "Season", "{t.year}/{t:%y}"),
        ("MS", "Month", "{t:%B}"),
        ("D", "Date", "{t:%b-%d}"),
        ("D", "Date", "{t.month}/{t.day}"),
        ("h", "Time", "{t:%H:%M}"),
        ("h", "Day|Hour", "{t.day}|{t.hour}"),
        ("D", "t", "{at}"),
    ],
)
def test_times_that_name_no_date(step, header, form):
    for order in range(COUNT), range(COUNT)[::-1]:
        np.testing.assert_array_equal(
            read_series(table(step, header, form, order)[0]).values, VALUES
        )


def test_the_clocks_going_back_repeat_no_time():
    times = pd.date_range("2023-10-28 20:00", periods=12, freq="h", tz="UTC").tz_convert("CET")
    for form in "%Y-%m-%d %H:%M%z", "%d.%m.%Y %H:%M %z":
        text = "".join(f"{t:{form}},{VALUES[at]}\n" for at, t in reversed(list(enumerate(times))))
        assert read_series(Source("a.csv", text.encode())).values.tolist() == VALUES[:12].tolist()


@pytest.mark.parametrize(
    ("header", "form", "cause"),
    [("Date", "{t:%A}", "cannot be put in order"), ("Year", "{t.year}", "several values for one")],
)
def test_times_without_an_order_are_refused_until_the_rows_are_vouched_for(header, form, cause):
    source, _times = table("D", header, form, range(COUNT))
    with pytest.raises(GatelabError, match=cause):
        read_series(source)
    np.testing.assert_array_equal(read_series(source, "none,amount").values, VALUES)


@pytest.mark.parametrize("form", ["%d/%m/%y", "%m/%d/%y", "%y-%m-%d", "%d/%m/%Y", "%d%m%Y"])
@pytest.mark.parametrize("step", ["D", "B", "W", "MS"])
def test_two_digit_dates_with_gaps_are_never_scrambled(form, step):
    """In order of time they are read. In any other order, they are read or refused."""
    rng = np.random.default_rng(0)
    for count, gap in (260, 0), (260, 25), (40, 0), (2 * 365 if step in "DB" else 100, 12):
        days = pd.date_range("2003-01-01", periods=count, freq=step)
        rows = [f"{day:{form}},{at}.5" for at, day in enumerate(days) if not 9 < at < 10 + gap]
        wanted = [float(row.partition(",")[2]) for row in rows]
        for order in rows, rows[::-1], sorted(rows), list(rng.permutation(rows)):
            try:
                found = read_series(Source("a.csv", "\n".join(["date,value", *order]).encode()))
            except GatelabError:
                assert order not in (rows, rows[::-1]), (count, gap)
            else:
                assert found.values.tolist() == wanted, (count, gap, order[:3])


@pytest.mark.parametrize("form", ["%d-%b", "%b %d", "%d/%m", "%d.%m"])
@pytest.mark.parametrize(
    ("step", "count"), [("D", 30), ("D", 90), ("B", 30), ("B", 250), ("W", 40), ("W", 90)]
)
def test_a_day_is_never_taken_for_a_year(form, step, count):
    """Excel shows 15 March as 15-Mar, which could also be March 2015."""
    days = pd.date_range("2021-03-15", periods=count, freq=step)
    rows = [f"{day:{form}},{at}.5" for at, day in enumerate(days)]
    for order in rows, rows[::-1]:
        assert values_of(order) == [at + 0.5 for at in range(count)]
    for order in sorted(rows), np.random.default_rng(0).permutation(rows):
        with pytest.raises(GatelabError, match="more than one order"):
            values_of(order)


def test_months_that_were_sorted_as_text_are_not_read_as_decimals():
    months = pd.date_range("2021-03-01", periods=12, freq="MS")
    rows = [f"{month.year}.{month.month},{at}.5" for at, month in enumerate(months)]
    with pytest.raises(GatelabError, match="more than one order"):
        values_of(sorted(rows))


def test_uneven_decimal_times_in_order_are_not_taken_for_days():
    times = ["1.1", "1.2", "1.9", "2.5", "3.1", "3.2", "4.7", "5.3", "5.4", "7.2", "8.8", "9.1"]
    values = VALUES[: len(times)].tolist()
    assert values_of(f"{time},{value}" for time, value in zip(times, values)) == values


def test_a_year_of_months_is_not_taken_for_days():
    months = pd.date_range("2021-03-01", periods=12, freq="MS")
    rows = [f"{month:%b-%y},{at}.5" for at, month in enumerate(months)]
    assert values_of(sorted(rows)) == [at + 0.5 for at in range(12)]
    assert values_of(f"{month:02}/12,{month}.5" for month in range(1, 13))[0] == 1.5


def test_days_with_a_point_are_not_continued_as_numbers():
    rows = [f"{day:%d.%m},{day.day**2}" for day in pd.date_range("2021-03-15", periods=30)]
    run = engine.start("forecast", Source("a.csv", "\n".join(["date,value", *rows]).encode()))
    assert run.forecast(2).times == ["+1", "+2"]


def values_of(rows):
    return read_series(Source("a.csv", "\n".join(["date,value", *rows]).encode())).values.tolist()
