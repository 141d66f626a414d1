"""Compiled code gives NumPy's numbers, is never stale, and is never needed."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from networks import CELLS, PADDED, random_task, whole_batch
from numpy.testing import assert_allclose

from gatelab import engine
from gatelab.engine import compiler
from gatelab.engine.activations import sigmoid, tanh
from gatelab.engine.networks.gradient_check import whole_gradient
from gatelab.engine.networks.settings import RecurrentSettings
from gatelab.engine.recurrent.learner import RecurrentLearner

ROOT = Path(__file__).parents[2]
needs_numba = pytest.mark.skipif(not compiler.is_available(), reason="Numba is not installed")


def python(script, cwd=ROOT, **environment):
    return subprocess.check_output(
        [sys.executable, "-c", script], cwd=cwd, env=os.environ | environment, text=True
    ).split()


@needs_numba
@pytest.mark.parametrize("cell", CELLS)
@pytest.mark.parametrize("shape", ["last", "every", "translate"])
def test_compiled_and_plain_give_the_same_numbers(cell, shape):
    task = random_task(shape, PADDED * 5)
    settings = RecurrentSettings(
        cell=cell, hidden=5, layers=2, bidirectional=True, embedding_size=3, gate_penalty=0.2
    )
    plain, quick = RecurrentLearner(task, settings), RecurrentLearner(task, settings)
    quick.compile()
    assert quick.network.stack.layers[0][0].about.compiled_loops[1].signatures
    for step in range(3):
        losses = [learner.train_on(whole_batch(task), step) for learner in (plain, quick)]
        assert_allclose(*losses, rtol=1e-5)
        assert_allclose(whole_gradient(quick.network), whole_gradient(plain.network), atol=1e-5)


def apply(work, given, found):
    work(given, found)


def squash(a):
    return tanh(a), sigmoid(a)


@needs_numba
def test_the_compiled_tanh_and_sigmoid_are_close_everywhere_and_keep_a_nan():
    a = np.append(np.linspace(-20, 20, 100_001), [-np.inf, np.inf, np.nan]).astype(np.float32)
    found = np.empty((2, len(a)), np.float32)
    compiler.compiled(apply, compiler.Elementwise(squash, [["a"]], [2]))(a[None], found)
    assert_allclose(found, [np.tanh(a), 1 / (1 + np.exp(-a.astype(float)))], atol=1e-6, rtol=0)


EDITED = """
import numpy as np
from gatelab.engine.compiler import compiled

SCALE = {scale}
def helper(x):
    return SCALE * x + {offset}
def work(x):
    return helper(x)

quick = compiled(work)
print(quick(1), len(quick.stats.cache_hits))
"""


@needs_numba
def test_edited_code_is_compiled_anew_and_unchanged_code_comes_from_the_cache(tmp_path):
    cache = {"NUMBA_CACHE_DIR": str(tmp_path)}
    edits = [(2, 0), (2, 0), (3, 0), (3, 5)]
    results = [python(EDITED.format(scale=a, offset=b), **cache) for a, b in edits]
    assert results == [["2", "0"], ["2", "1"], ["3", "0"], ["8", "0"]]


@needs_numba
def test_it_compiles_where_no_cache_can_be_written(tmp_path):
    """A file stands in the way of each folder, which stops even an administrator."""
    ignored = shutil.ignore_patterns("__pycache__", "shipped")
    shutil.copytree(ROOT / "engine", tmp_path / "engine", ignore=ignored)
    (blocked := tmp_path / "engine" / "__pycache__").touch()
    nowhere = dict.fromkeys(["NUMBA_CACHE_DIR", "XDG_CACHE_HOME", "HOME"], str(blocked / "cache"))
    script = EDITED.format(scale=2, offset=0).replace("gatelab.engine", "engine")
    assert python(script, tmp_path, **nowhere) == ["2", "0"]
    assert not list(tmp_path.rglob("*.nbi"))


def test_training_works_without_numba():
    script = (
        "import sys; sys.modules['numba'] = None; import engine;"
        "print(engine.train('durian', steps=60).history[-1].loss)"
    )
    expected = engine.train("durian", steps=60).history[-1].loss
    assert float(python(script)[0]) == pytest.approx(expected, rel=1e-2)


def test_starting_loading_inspecting_and_exporting_leave_the_compiler_alone(tmp_path):
    engine.train("durian", steps=5).save(tmp_path / "run")
    script = f"""
import sys
from gatelab import engine
from gatelab.cli.main import app
for preset in "sum-threshold", "word2vec-toy":
    engine.start(preset)
run, out = {str(tmp_path / "run")!r}, {str(tmp_path / "out")!r}
app(["presets"], standalone_mode=False)
app(["inspect", run, "--input", "I like apples", "--force", "f=1"], standalone_mode=False)
app(["export", run, "--format", "pytorch", "--out", out], standalone_mode=False)
print("numba" in sys.modules)
"""
    assert python(script)[-1] == "False"


def test_the_seconds_of_training_leave_compiling_out(monkeypatch):
    clock = iter(range(10**6))
    monkeypatch.setattr("gatelab.engine.run.time.perf_counter", lambda: next(clock))
    run = engine.start("one-sample", steps=3)
    run.learner.compile = lambda: [next(clock) for _ in range(1000)]
    assert 0 < run.advance().summary()["train_seconds"] < 1000


@needs_numba
def test_compiled_code_counts_no_references_to_the_arrays_that_it_borrows(tmp_path):
    script = (
        "from gatelab import engine; from gatelab.engine.word2vec.model import _compiled_train;"
        "engine.start('word2vec-toy').advance(1);"
        "(code,) = _compiled_train().inspect_llvm().values();"
        "print(code.count('call void @NRT_incref'))"
    )
    assert python(script, NUMBA_CACHE_DIR=str(tmp_path)) == ["0"]
