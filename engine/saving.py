"""Opening a saved run, of this format or an earlier one."""

from pathlib import Path
from typing import Any

import numpy as np
from pydantic import TypeAdapter
from safetensors import SafetensorError

from .cells import CELLS, USUAL_CELL
from .cells.own import OwnCell, as_setting, from_path
from .data.source import Source
from .importing.pytorch import PICKLED, from_safetensors
from .messages import GatelabError, _, shorten
from .presets import find_preset
from .presets.models import WORD2VEC
from .run import Progress, Record, Run
from .run_file import FORMAT_VERSION, Contents, metadata_of, unpack, version_of
from .word2vec import format_1

MAX_RUN_MB = 1000


class CellError(GatelabError):
    """The file is sound, but the cell that it was trained with is not at hand."""


def load(path: str | Path, cell: Any = None) -> Run:
    """A run of a learner's own cell needs that `cell` again, as its class or its file."""
    return from_bytes(Source.read(path, MAX_RUN_MB), as_setting(from_path(cell)))


def from_bytes(source: Source, cell: Any = None) -> Run:
    """A saved run or, as it is safetensors too, another tool's model."""
    if _is_foreign(source.content):
        return from_safetensors(source)
    try:
        version = version_of(source.content)
        if version <= FORMAT_VERSION:
            saved = unpack(source.content)
            _attach_cell(saved.about["settings"], cell, source.name)
            with np.errstate(all="ignore"):
                return _rebuild(_from_format_1(saved) if version == 1 else saved)
    except CellError:
        raise
    except (SafetensorError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise GatelabError(
            _(
                "{name} is not a gatelab run, or it is cut short or damaged. "
                "Save or download the run again.",
                name=source.name,
            )
        ) from error
    raise GatelabError(
        _(
            "{name} was saved in format {version} by a newer gatelab. Update gatelab to open it.",
            name=source.name,
            version=version,
        )
    )


def _is_foreign(content: bytes) -> bool:
    try:
        return "gatelab_format" not in metadata_of(content) and b"weight" in content[:100_000]
    except (ValueError, TypeError, AttributeError):
        return content.startswith(PICKLED)


def _attach_cell(settings: dict[str, Any], given: Any, file: str) -> None:
    """A saved run holds no code, only its cell's name."""
    needed = settings.get("cell", USUAL_CELL)
    if needed in CELLS:
        return
    settings["cell"] = given or as_setting(needed)
    if not isinstance(settings["cell"], OwnCell) or settings["cell"] != needed:
        raise CellError(
            _(
                "{name} was trained with a cell called “{cell}”, and holds no code. Start with "
                "gatelab --cells FOLDER, or in Python give the class: engine.load(path, cell=…).",
                name=file,
                cell=shorten(needed),
            )
        )


def _from_format_1(saved: Contents) -> Contents:
    """It held every setting, also those that its preset does not read."""
    preset, settings = find_preset(saved.about["preset"]), saved.about["settings"]
    saved.about["settings"] = {key: settings[key] for key in settings if key not in preset.unread}
    if preset.model is WORD2VEC:
        format_1.upgrade(saved)
    return saved


def _rebuild(saved: Contents) -> Run:
    about, arrays, preset = saved.about, saved.arrays, find_preset(saved.about["preset"])
    task = preset.task.unpack(saved.task, saved.task_arrays)
    run = Run(preset, preset.kind().changed(about["settings"]), task, begin=False)
    if isinstance(cell := about["settings"].get("cell"), OwnCell) and (
        arrays["state"].shape != run.learner.state.shape
    ):
        raise CellError(_("The cell “{cell}” had other sums when this run was saved.", cell=cell))
    usual = run.learner.snapshot()
    progress = TypeAdapter(Progress).validate_python(about["progress"])
    history = TypeAdapter(list[Record]).validate_python(about["history"])
    if (
        arrays["state"].shape != run.learner.state.shape
        or arrays["snapshots"].shape != (len(history), *usual.shape)
        or arrays["snapshots"].dtype != usual.dtype
        or not 0 == history[0].step <= history[-1].step <= progress.step <= run.steps
    ):
        raise ValueError("the weights do not fit the settings")
    # These fail here, and not later, where the data does not fit the model.
    run.learner.first_loss()
    run.learner.evaluate(share=0)
    run.learner.validate()
    run.restore(progress, arrays["state"])
    run.history, run.snapshots = history, list(arrays["snapshots"])
    if not history[-1].comparisons:  # as in format 1
        run.compare_latest()
    return run
