"""The Python interface, as a user first meets it."""

import os
import stat

import numpy as np
import pytest

from gatelab import engine


def test_the_public_names_are_there():
    wanted = {"train", "load", "LSTM", "GRU", "RNN", "UnigramSampler", "negative_sampling_loss"}
    assert wanted <= {name for name in engine.__all__ if callable(getattr(engine, name))}


def test_a_cell_alone_takes_plain_lists_and_one_sequence():
    cell, x = engine.LSTM(3, 4), np.random.default_rng(0).random((5, 3, 2))
    padded = cell.forward(x, lengths=[2, 5]).final("h")
    alone = cell.forward(x[:2, :, 0].tolist())
    assert padded[:, 0] == pytest.approx(alone.h[-1, :, 0], abs=1e-6)
    assert cell.backward(alone, np.ones((2, 4))).dx.shape == (2, 3, 1)


@pytest.mark.parametrize(
    "extra",
    [
        {"lengths": [0, 1, 1, 1]},
        {"lengths": [9] * 4},
        {"start": [np.zeros(4), np.zeros(4)]},
        {"forces": [engine.Force("z", 1)]},
    ],
)
def test_a_cell_alone_refuses_what_it_would_misread(extra):
    with pytest.raises(engine.GatelabError):
        engine.LSTM(3, 4).forward(np.zeros((5, 3, 4)), **extra)


def test_a_forecast_takes_a_list_in_the_series_own_units():
    run, values = engine.train("forecast", steps=5), list(range(10, 24))
    assert run.inspect(values).output == run.inspect(str(values)).output


def test_sentences_in_place_of_a_path_are_refused():
    with pytest.raises(engine.GatelabError, match="paths of files"):
        engine.train("word2vec", data=[["the", "cat"]])


@pytest.mark.skipif(os.name != "posix", reason="file modes")
def test_saving_over_a_private_file_keeps_it_private(tmp_path):
    (path := tmp_path / "run").touch(0o600)
    engine.start("one-sample").save(path)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert engine.load(path).step == 0
