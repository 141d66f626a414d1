import pickle
import shlex
from pathlib import Path

import pytest

from gatelab import engine
from gatelab.cli.questions import help_with_columns
from gatelab.engine import preview as looks
from gatelab.engine.data.series import read_series
from gatelab.engine.data.source import Source
from gatelab.engine.messages import GatelabError
from gatelab.engine.preview import preview

INPUTS = Path(__file__).parent / "data/inputs"


def test_a_long_series_has_a_small_preview_that_keeps_its_peak():
    rows = (f"{at},{5000 if at == 33_333 else at % 7}\n" for at in range(50_000))
    found = preview(looks.series, Source("a.csv", "".join(["t,load\n", *rows]).encode()))
    assert found.times[found.values.index(5000)] == "33333"
    assert len(pickle.dumps(found)) < 30_000
    assert pickle.loads(pickle.dumps(found)).account.first_rows[1] == ["1", "1"]


def test_columns_that_the_file_lacks_give_way_to_the_best_guess():
    found = preview(looks.series, Source.read(INPUTS / "ohlc.csv"), "sales")
    assert (found.asks, found.account.columns) == (True, ["Date", "Close"])


@pytest.mark.parametrize(
    ("header", "row", "first"),
    [
        ('date,"my shop, $(ls)",sales', "2021-03-{day:02},{shop},{value}", [100, 106]),
        ("date,rain (mm),wind", "2021-03-{at:02},{value},{day}", [100, 102]),
        ("weekday,time,load", "{shop},{shop},{value}", [100, 102]),
    ],
)
def test_the_option_that_a_question_suggests_answers_it(header, row, first):
    rows = [
        row.format(
            at=at + 1, day=at // 2 + 1, shop=("a", "b")[at % 2], value=100 + at * at % 7 + at
        )
        for at in range(30)
    ]
    source = Source("a.csv", "\n".join([header, *rows]).encode())
    with pytest.raises(GatelabError) as asked:
        read_series(source)
    shown = help_with_columns(pickle.loads(pickle.dumps(asked.value)).account)
    assert ": 100, 102, 106" in shown
    columns = shlex.split(shown.partition("--set")[2])[0].removeprefix("columns=")
    assert read_series(source, columns).values[:2].tolist() == first


def test_unread_columns_are_not_saved_with_a_run():
    run = engine.start("sentiment", INPUTS / "table-for-word2vec.csv")
    assert b"user0" not in run.to_bytes()


def test_the_encoding_setting_overrules_the_guess(tmp_path):
    path = tmp_path / "prices.csv"
    path.write_text("일자,Цена\n" + "".join(f"{1990 + k},{k % 7}\n" for k in range(30)), "gb18030")
    assert engine.start("forecast", path, encoding="GB18030").task.accounts[0].columns[1] == "Цена"
    for encoding, cause in ("utf-8", "not text in utf-8"), ("klingon", "is unknown"):
        with pytest.raises(GatelabError, match=cause):
            engine.start("forecast", path, encoding=encoding)
