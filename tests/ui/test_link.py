import shlex
from urllib.parse import parse_qsl

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gatelab import engine
from gatelab.engine.data.source import Source
from gatelab.ui import link
from gatelab.ui.choice import Choice
from gatelab.ui.reproduce import command_line, python_lines
from support.strategies import any_changes

PRESETS = list(engine.PRESETS)


@given(st.data(), st.sampled_from(PRESETS), st.text(min_size=1))
def test_any_link_gives_back_its_settings_and_input(data, preset, typed):
    choice = Choice(preset, data.draw(any_changes(preset)))
    query = dict(parse_qsl(link.address(choice, {"input": typed}, {"hide": "lr,cell"})))
    opened = link.parse(query, PRESETS)
    assert opened.choice.settings() == choice.settings()
    assert (opened.view, opened.options) == ({"input": typed}, {"hide": "lr,cell"})


KEYS = ["preset", "hidden", "lr", "1.cell", "9.cell", "1.", ".", "self", "view.", "data", "corpus"]


@given(st.dictionaries(st.sampled_from(KEYS) | st.text(), st.sampled_from(PRESETS) | st.text()))
def test_a_damaged_link_gives_settings_or_a_clear_error(query):
    try:
        opened = link.parse(query, PRESETS)
    except engine.GatelabError as error:
        assert len(str(error)) < 1000
    else:
        assert opened.choice.settings()
        assert not opened.choice.has_own_data


@pytest.mark.parametrize(
    ("query", "named"),
    [
        ({"hidden": "100000"}, "1 to 512"),
        ({"data": "notes.txt"}, "no setting “data”"),
        ({"self": "1"}, "no setting “self”"),
        ({"preset": "word2vec", "corpus": "../notes"}, "no shipped data"),
        ({"preset": "sum-thr"}, "no preset “sum-thr”"),
    ],
)
def test_a_link_names_no_file_and_exceeds_no_limit(query, named):
    with pytest.raises(engine.GatelabError, match=named):
        link.parse(query, PRESETS)


def test_the_python_lines_reproduce_the_run(capsys):
    run = engine.train("sum-threshold", steps=50, cell="gru", decay=False, forget_bias="chrono")
    exec(python_lines([run], Choice("sum-threshold")), {})
    assert float(capsys.readouterr().out) == run.score


def test_a_file_name_stays_one_word_of_the_command():
    name = "my $(names); 'x'.txt"
    source = Source(name, "\n".join(f"name{k}" for k in range(200)).encode())
    run = engine.start("names", source, hidden=3)
    words = shlex.split(command_line(run, Choice("names", data=source)))
    assert words == ["gatelab", "train", "names", "--set", "hidden=3", "--data", name]


def test_a_link_of_the_first_version_may_have_an_embedding_that_nothing_reads():
    query = {"preset": "forecast", "embedding_size": "8", "hidden": "3"}
    assert link.parse(query, PRESETS).choice.changes == {"hidden": 3}
