import lzma
from pathlib import Path

import numpy as np
import pytest

from gatelab import engine
from gatelab.engine import run_file, saving

SAVED = Path(__file__).parents[2] / "saved_runs" / "format-1"


def content(preset):
    return lzma.decompress((SAVED / f"{preset}.safetensors.xz").read_bytes())


@pytest.mark.parametrize("preset", ["word2vec", "word2vec-toy"])
def test_a_paused_run_keeps_its_place_and_trains_on_after_another_save(preset):
    run = saving.from_bytes(engine.Source("old", content(preset)))
    assert run.step == run.steps // 2  # where it was paused
    again = saving.from_bytes(engine.Source("new", run.to_bytes()))
    assert again.steps == run.steps
    before = run.vectors.inputs
    np.testing.assert_array_equal(again.advance().vectors.inputs, run.advance().vectors.inputs)
    assert run.status == "finished" and not np.array_equal(run.vectors.inputs, before)


def test_both_vectors_of_each_word_survive_where_rows_are_now_wider():
    saved = run_file.unpack(content("word2vec"))
    words, records = len(saved.task["words"]), len(saved.about["history"])
    table = np.random.default_rng(0).normal(size=(words, 2, 50)).astype(np.float32)
    saved.about["settings"]["dim"] = 50
    saved.arrays["state"] = table.ravel()
    saved.arrays["snapshots"] = np.zeros((records, table.size), np.float16)
    vectors = saving._rebuild(saving._from_format_1(saved)).vectors
    np.testing.assert_array_equal(np.stack([vectors.inputs, vectors.outputs], axis=1), table)
