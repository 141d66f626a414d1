"""Runs that earlier versions saved still open, whole, and go on training."""

import json
import lzma
from pathlib import Path

import pytest
from saved_runs.make import observed

from gatelab import engine
from gatelab.engine.run_file import FORMAT_VERSION

HERE = Path(__file__).parent


@pytest.mark.parametrize(
    "path", sorted(HERE.glob("*/*.xz")), ids=lambda p: f"{p.parent.name}/{p.stem}"
)
def test_a_saved_run_opens_as_it_was(path, tmp_path):
    (tmp_path / "run").write_bytes(lzma.decompress(path.read_bytes()))
    run = engine.load(tmp_path / "run")
    expected = json.loads((path.parent / "expected.json").read_text("utf-8"))[run.preset.name]
    for name, value in observed(run).items():
        # Another processor may round a near tie the other way, which moves a score a little.
        # word2vec's is measured against random negatives, and format 1 drew others.
        leeway = 0.03 if run.preset.name == "word2vec" else 0.01
        assert value == pytest.approx(expected[name], abs=leeway if name == "score" else 1e-5)
    assert run.advance().status == "finished"


def test_the_present_format_has_a_file_for_every_preset():
    saved = {path.name.split(".")[0] for path in HERE.glob(f"format-{FORMAT_VERSION}/*.xz")}
    assert saved == set(engine.PRESETS)
