"""Small random tasks of every shape, for tests of the recurrent engine."""

from itertools import product
from pathlib import Path

import numpy as np
import safetensors.numpy

from gatelab.engine import LSTM
from gatelab.engine.networks.settings import RecurrentSettings
from gatelab.engine.presets import Preset
from gatelab.engine.presets.models import RECURRENT
from gatelab.engine.recurrent.learner import RecurrentLearner
from gatelab.engine.run import Run
from gatelab.engine.tasks.base import SequenceTask
from gatelab.engine.tasks.examples import Examples, Sequences

SHAPES = ("last", "every", "next", "generate", "translate")
CELLS = ("rnn", "gru", "lstm")
KINDS = [  # a cell, a shape, and whether it is bidirectional
    (cell, shape, both)
    for cell, shape, both in product(CELLS, SHAPES, (False, True))
    if not (both and shape in ("next", "generate"))
]
SYMBOLS = tuple("abcde")
EVEN, PADDED = [4, 4, 4], [3, 5, 1, 4]

REFERENCE = Path(__file__).parent / "reference"
PYTORCH_ANSWERS = REFERENCE / "pytorch.safetensors"
DEEP = {"layers": 2, "bidirectional": True}
PYTORCH_MODELS = {  # shape, lengths, whether the inputs are symbols, settings
    f"{cell} {name}": (*task, {"cell": cell, "hidden": 2, **settings})
    for cell in CELLS
    for name, (*task, settings) in {
        "plain": ("last", EVEN, False, {"hidden": 3}),
        "classifier": ("last", PADDED, True, {**DEEP, "embedding_size": 3}),
        "tagger": ("every", PADDED, False, DEEP),
        "next symbol": ("next", PADDED, True, {}),
        "one to many": ("generate", PADDED, False, {"layers": 2}),
        "encoder-decoder": ("translate", PADDED, True, {**DEEP, "embedding_size": 3}),
    }.items()
}


class LeakyLSTM(LSTM):
    """Its backward pass is a little wrong."""

    def step_back(dh, dc, c_prev, c, f, i, g, o):
        *rest, dc_prev = LSTM.step_back(dh, dc, c_prev, c, f, i, g, o)
        return *rest, 0.99 * dc_prev


def pytorch_answers(case):
    return under(f"{case}/", safetensors.numpy.load_file(PYTORCH_ANSWERS))


def under(prefix, arrays):
    return {name.removeprefix(prefix): a for name, a in arrays.items() if name.startswith(prefix)}


def random_task(shape, lengths, symbols=True, numeric=False, seed=0, features=3, names=SYMBOLS):
    """Rows of the given lengths, with random answers."""
    rng, lengths = np.random.default_rng(seed), np.array(lengths)
    N, T, V = len(lengths), lengths.max(), len(names)
    symbols = symbols or shape in ("next", "translate")
    x = rng.integers(V, size=(N, T)) if symbols else rng.normal(size=(N, T, features))
    x = Sequences.of(x[:, :1]) if shape == "generate" else Sequences.of(x, lengths)
    numeric = numeric and shape == "last"
    if shape == "last":
        y = rng.normal(size=N).astype(np.float32) if numeric else rng.integers(V, size=N)
    else:
        y = Sequences.of(
            rng.integers(V, size=(N, T)), lengths[::-1] if shape == "translate" else lengths
        )
    kind = type(
        "RandomTask", (SequenceTask,), {"shape": shape, "seldom": ("write", "show", "keep")}
    )
    kind.__abstractmethods__ = frozenset()  # it is never made from settings
    return kind(Examples(x, y), None, 0.0, names if symbols else (), () if numeric else names)


def exact_learner(task, **settings):
    """In float64."""
    return RecurrentLearner(task, RecurrentSettings(**settings), np.float64)


def whole_batch(task):
    return task.train.batch(np.arange(len(task.train)))


def run_of(task, **settings):
    preset = Preset("random", "", "", type(task), RECURRENT, {})
    return Run(preset, RecurrentSettings(**settings), task)


def assert_same_run(run, other):
    assert (run.settings, run.step, run.status) == (other.settings, other.step, other.status)
    assert run.history == other.history
    assert np.array_equal(run.learner.state, other.learner.state)
    assert np.array_equal(run.snapshots, other.snapshots)
