"""The gatelab engine: everything that works without a browser. docs/engine.md is its map."""

from os import PathLike
from typing import Any

from .activations import sigmoid, tanh
from .cells import GRU, LSTM, RNN, Cell
from .cells.forces import Force
from .cells.own import from_path
from .cells.values import Value
from .data.source import Source
from .importing.keras import from_keras
from .importing.pytorch import from_torch
from .messages import GatelabError, _
from .presets import PRESETS, find_preset
from .run import Run
from .saving import load
from .tasks.arrays import Answers, Arrays
from .word2vec.loss import negative_sampling_loss
from .word2vec.sampler import UnigramSampler
from .word2vec.vector_files import load_vectors

__all__ = [
    "GRU",
    "LSTM",
    "PRESETS",
    "RNN",
    "Cell",
    "Force",
    "GatelabError",
    "Run",
    "UnigramSampler",
    "Value",
    "fit",
    "from_keras",
    "from_torch",
    "load",
    "load_vectors",
    "negative_sampling_loss",
    "sigmoid",
    "start",
    "tanh",
    "train",
]

File = str | PathLike[str] | Source | None


def start(preset: str, /, data: File = None, test: File = None, **settings: Any) -> Run:
    """An untrained run of a preset, with any of its settings changed. `advance` trains it."""
    chosen = find_preset(preset)
    checked = _settings(preset, settings)
    return Run(chosen, checked, chosen.make_task(checked, _source(data), _source(test)))


def train(preset: str, /, data: File = None, test: File = None, **settings: Any) -> Run:
    """A run of a preset, trained to its end."""
    return start(preset, data, test, **settings).advance()


def fit(x: Any, y: Any, answers: Answers | None = None, **settings: Any) -> Run:
    """A run on your own arrays, trained to its end. docs/own-models.md has their forms."""
    checked = _settings("arrays", settings)
    return Run(PRESETS["arrays"], checked, Arrays.of(x, y, answers)).advance()


def _settings(preset: str, changes: dict[str, Any]) -> Any:
    """Here, unlike in a link, a cell may be a Python file."""
    cell = {"cell": from_path(changes["cell"])} if "cell" in changes else {}
    return find_preset(preset).settings(**changes | cell)


def _source(file: File) -> Source | None:
    if file is None or isinstance(file, Source):
        return file
    if not isinstance(file, str | PathLike):
        raise GatelabError(_("Give data and test as paths of files."))
    return Source.read(file)
