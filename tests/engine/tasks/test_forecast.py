import csv
import io
import lzma
from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

from gatelab import engine
from gatelab.engine import GatelabError
from gatelab.engine.data.source import Source
from gatelab.engine.messages import format_number
from gatelab.engine.saving import from_bytes
from gatelab.engine.tasks.classical_forecasts import find_season
from gatelab.engine.tasks.later_times import later_times
from gatelab.engine.tasks.outlook import half_widths

FORMAT_1 = Path(__file__).parents[2] / "saved_runs" / "format-1" / "forecast.safetensors.xz"
MONTHS = np.array([3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8])


def file(*columns, header=""):
    rows = [",".join(map(str, row)) for row in zip(*columns)]
    return Source("a.csv", "\n".join([header, *rows]).strip().encode())


def noise(count, seed=0):
    return np.random.default_rng(seed).normal(size=count).round(3)


def seasonal(count):
    time = np.arange(count)
    return (100 + time + 5 * MONTHS[time % 12] + noise(count)).round(2)


def test_the_baselines_against_independent_answers():
    values = seasonal(150)
    past, true = values[:120], values[120:]
    lags = np.array([values[t - 14 : t] for t in range(14, 150)])
    linear = LinearRegression().fit(lags[:106], past[14:]).predict(lags[106:])
    forecasts = {
        "repeating the last value": values[119:-1],
        "the mean of the training values": past.mean(),
        "linear autoregression": linear,
        "the value one season earlier": values[108:-12],
    }
    expected = {name: np.abs(guess - true).mean() for name, guess in forecasts.items()}
    assert engine.start("forecast", file(values)).baselines() == pytest.approx(expected)


@pytest.mark.parametrize(
    ("values", "season"),
    [
        (seasonal(60), 12),
        (np.sin(np.arange(900) * 2 * np.pi / 24) + noise(900) / 2, 24),
        (noise(300), 0),
        (noise(300).cumsum(), 0),
        (np.ones(30), 0),
    ],
)
def test_a_season_is_found_only_where_there_is_one(values, season):
    assert find_season(values) == season


def test_the_window_holds_a_season_unless_its_length_is_set():
    hours = file(np.tile(noise(24), 12) + noise(288, 1) / 10)
    assert engine.start("forecast", hours).task.train.x.longest == 25
    assert engine.start("forecast", hours, length=5).task.train.x.longest == 5


def test_a_growing_season_is_forecast_about_as_well_as_by_autoregression():
    run = engine.train("forecast", file((seasonal(150) * 1.01 ** np.arange(150)).round(1)))
    assert run.score < 1.25 * run.baselines()["linear autoregression"]


@pytest.mark.parametrize("seed", range(6))
def test_a_short_drifting_walk_is_forecast_about_as_well_as_by_its_last_value(seed):
    run = engine.train("forecast", file((noise(40 + 8 * seed, seed) + 0.3).cumsum().round(2)))
    assert run.score < 1.25 * run.task.baseline


def test_validation_rows_lie_between_the_training_and_the_held_out_rows():
    task = engine.start("forecast", file(np.arange(400) ** 2)).task
    last_read = [
        [np.sqrt(task.scales.windows(side.x[row])[-1, 0]).round() for row in range(len(side))]
        for side in (task.train, task.validation, task.held_out)
    ]
    assert np.concatenate(last_read).tolist() == list(range(13, 399))


def test_the_forecast_goes_on_from_the_end_and_reads_its_own_values_back():
    values, months = seasonal(156), np.datetime64("2010-01") + np.arange(144)
    run = engine.train("forecast", file(months, values[:144], header="month,sales"), horizon=12)
    outlook = run.forecast()
    assert outlook.times == [f"2022-{month:02}" for month in range(1, 13)]
    assert np.abs(outlook.values - values[144:]).mean() < 4  # the season alone swings by 40
    second = run.inspect([*values[131:144], outlook.values[0]]).output
    assert outlook.values[1] == pytest.approx(second)
    assert run.inspect(values[:144]).output == pytest.approx(values[144], abs=8)  # all of it
    assert run.forecast(3).values == pytest.approx(outlook.values[:3])
    rows = list(csv.DictReader(io.StringIO(outlook.as_csv().decode())))
    assert [float(row["high"]) for row in rows] == pytest.approx(outlook.high)
    assert run.summary()["forecast"] == outlook.as_json()


def test_the_band_of_a_random_walk_has_the_width_that_theory_gives():
    outlook = engine.train("forecast", file(noise(3000).cumsum().round(3)), steps=1).forecast(9)
    latest_changes = np.sqrt(np.mean(noise(3000)[-13:] ** 2))
    expected = 1.28 * latest_changes * np.sqrt(np.arange(1, 10))
    assert outlook.high - outlook.values == pytest.approx(expected, rel=0.25)


def test_few_errors_make_a_wider_band():
    assert half_widths(np.ones((3, 1)), 3, 4) == pytest.approx(1.638 * np.sqrt([1, 2, 3, 4]), 1e-3)


def test_held_out_values_do_not_shape_the_band():
    values = seasonal(150)
    changed = np.concatenate([values[:120], values[120:130] * 3, values[130:]])
    one, other = (engine.train("forecast", file(v), steps=30).forecast() for v in (values, changed))
    np.testing.assert_array_equal(one.high, other.high)


@pytest.mark.parametrize(
    ("latest", "following"),
    [
        (["2007-01-01", "2008-01-01"], ["2009", "2010"]),
        (["2023-07-01", "2023-10-01"], ["2024-01", "2024-04"]),
        (["2024-01-31", "2024-02-29"], ["2024-03", "2024-04"]),
        (["2024-01-15", "2024-02-15"], ["2024-03-15", "2024-04-15"]),
        (["2024-02-10", "2024-02-17", "2024-02-24"], ["2024-03-02", "2024-03-09"]),
        (
            [f"2024-01-{day:02}" for day in (3, 4, 5, 8, 9, 10, 11, 12)],
            ["2024-01-15", "2024-01-16"],
        ),
        (["2024-01-01T22:00", "2024-01-01T23:00"], ["2024-01-02T00:00", "2024-01-02T01:00"]),
        ([0.1, 0.2], ["0.3", "0.4"]),
        ([], ["+1", "+2"]),
    ],
)
def test_later_times_keep_the_rhythm(latest, following):
    assert later_times(latest, 2) == following


def test_a_further_column_is_read_from_earlier_rows_only():
    adverts = noise(400)
    table = {"leads": np.roll(adverts, 1), "coincides": adverts}
    runs = {
        name: engine.train(
            "forecast",
            file((50 + 10 * effect).round(2), adverts, header="sales,adverts"),
            columns="sales,adverts",
        )
        for name, effect in table.items()
    }
    assert runs["leads"].score < 2 and runs["coincides"].score > 6
    run = from_bytes(Source("run", runs["leads"].to_bytes()))
    assert run.inspect(run.task.example()).output == pytest.approx(50 + 10 * adverts[319], abs=5)
    with pytest.raises(GatelabError, match="and then adverts"):
        run.inspect([1, 2, 3])
    outlook = run.forecast(2)
    first, second = outlook.high - outlook.low
    assert second > 3 * first  # tomorrow's adverts are not known
    assert "adverts" in outlook.notes[-1]


@pytest.mark.parametrize(("first_year", "message"), [(1950, "is earlier"), (2010, "overlaps")])
def test_a_test_file_must_come_later(first_year, message):
    data, test = (file(range(y, y + 20), noise(20, y), header="year,v") for y in (2000, first_year))
    with pytest.raises(GatelabError, match=message):
        engine.start("forecast", data, test)


def test_a_run_of_format_1_forecasts_and_has_baselines():
    run = from_bytes(Source("run", lzma.decompress(FORMAT_1.read_bytes())))
    outlook = run.forecast(3)
    assert outlook.values[0] == pytest.approx(run.inspect(run.task.values[-14:]).output)
    assert (outlook.low < outlook.high).all()
    assert run.baselines()["repeating the last value"] == pytest.approx(run.task.baseline)
    assert "linear autoregression" in run.baselines()


def test_what_cannot_be_forecast_is_refused():
    with pytest.raises(GatelabError, match="from 1 to 1,000"):
        engine.start("forecast").forecast(0)
    with pytest.raises(GatelabError, match="forecast preset"):
        engine.start("adding", samples=10).forecast()


@pytest.mark.parametrize(
    ("value", "written"),
    [(19370.4, "19,370"), (-2.5e9, "-2,500,000,000"), (0.32021, "0.3202"), (100, "100"), (0, "0")],
)
def test_numbers_are_written_as_people_write_them(value, written):
    assert format_number(value) == written
