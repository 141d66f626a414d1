"""Counting, pretrained vectors and the user's own words on the word2vec page."""

import re

import numpy as np
import pytest

from gatelab.engine.data.source import Source
from gatelab.engine.importing.vectors import from_vectors
from gatelab.engine.word2vec.counting import co_occurrences, ppmi
from gatelab.ui.recipes import read_run
from gatelab.ui.report import _run as reported
from gatelab.ui.server.jobs import Job
from gatelab.ui.storage import Stored
from support.boards import Frame, viewer_for


@pytest.fixture(scope="module")
def both():
    return viewer_for("word2vec-toy", model="counts", window=2, **{"2.model": "counts"})


def grid(frame):
    cells = re.findall(r"display:block[^>]*>([^<]*)<", frame.html)
    values = np.array([float(cell.replace(",", "")) for cell in cells])
    return values.reshape(round(len(values) ** 0.5), -1)


def test_the_tables_on_show_are_the_engines(both):
    run = both.jobs[0].run
    sentence, size, vectors = run.task.sentence(0, 2000, 8), len(run.task.words), run.vectors
    ids, whole = list(dict.fromkeys(sentence)), co_occurrences(run.task.text, size, 2)
    expected = {
        "sentence": co_occurrences(sentence, size, 2).toarray(),
        "text": whole.toarray(),
        "ppmi": ppmi(whole, 0.75).toarray(),
        "svd": vectors.inputs @ vectors.outputs.T,
    }
    for stage, table in expected.items():
        found = grid(Frame(both, tab="counting", stage=stage, centre=99))
        np.testing.assert_allclose(found, table[ids][:, ids], atol=0.011)
    assert [grid(Frame(both, tab="counting", centre=k)).sum() for k in range(3)] == [2, 5, 9]


def test_side_by_side_shows_each_runs_own_answers(both):
    frame = Frame(both, tab="both", word="king")
    assert {"side-counts", "side-skipgram"} <= set(frame.figures)
    for job in both.jobs:
        word, cosine = job.run.vectors.most_similar("king")[0]
        assert f"{word}{cosine:.3f}" in frame.text and f"{job.run.score:.3f}" in frame.text


def test_the_report_of_both_gives_each_ones_command(both):
    assert reported(both).count("gatelab train word2vec-toy") == 2


def test_every_tab_draws_before_counting_and_typed_markup_stays_text():
    viewer = viewer_for("word2vec-toy", trained=False, model="counts", **{"2.model": "counts"})
    frame = Frame(viewer, every_tab=True, word="<s>x", a="<s>x", words="<s>x")
    assert "Nothing is counted yet" in frame.text and "<s>x" not in frame.html


def test_axes_lay_out_the_users_words_and_name_those_left_out(both):
    frame = Frame(both, tab="axes", across="he she", words="Queen, king astronaut")
    vectors = both.jobs[0].run.vectors
    he, she, king = (vectors[w] / np.linalg.norm(vectors[w]) for w in ("he", "she", "king"))
    assert f"king{king @ (she - he) / np.linalg.norm(she - he):+.2f}" in frame.text
    assert frame.figures["axes"]["data"][1]["customdata"] == ["queen", "king"]
    assert "left out: astronaut" in frame.text


@pytest.mark.parametrize("picture", ["map", "3d", "tsne", "sides"])
def test_pretrained_vectors_get_the_map_analogies_and_axes(picture):
    file = Source("<s>.txt", b"man 1 0 1\nking 1 1 1\nwoman -1 0 1\nqueen -1 1 1\n<s> 0 0 0\n")
    viewer = viewer_for("word2vec-toy", trained=False)
    viewer.jobs = [Job(read_run(file, Stored(), Stored(), Stored(), from_vectors))]
    frame = Frame(viewer, every_tab=True, picture=picture)
    assert "5 words of 3 dimensions" in frame.text and "≈ queen" in frame.text
    assert "axes" in frame.figures and "<s>" not in frame.html and "warning" not in frame.html
    assert "gatelab import YOUR_FILE" in reported(viewer)
