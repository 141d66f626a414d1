"""Saved runs: one safetensors file with the settings, the data, the curves and every snapshot."""

import json
import os
import secrets
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from pydantic import TypeAdapter
from safetensors import SafetensorError

from .data.source import Source
from .learning import Array
from .messages import GatelabError, _
from .presets import find_preset
from .run import Progress, Record, Run

FORMAT_VERSION = 1
MAX_RUN_MB = 1000


def save(run: Run, path: str | Path) -> None:
    write_file(path, to_bytes(run))


def load(path: str | Path) -> Run:
    return from_bytes(Source.read(path, MAX_RUN_MB))


def write_file(path: str | Path, content: bytes) -> None:
    """Write beside the target and then swap, so that a failure never harms an existing file."""
    path = Path(path)
    with writing(path):
        if path.exists() and not path.is_file():  # a pipe or a device is written to, not replaced
            path.write_bytes(content)
            return
        path = path.resolve()
        path.parent.mkdir(exist_ok=True)
        draft = path.with_name(f".{secrets.token_hex(6)}.part")
        try:
            with draft.open("xb") as file:
                if path.exists():
                    shutil.copymode(path, draft)  # a private file stays private
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise GatelabError(
            _(
                "Cannot write {path}: {reason}. Choose another place.",
                path=path,
                reason=error.strerror,
            )
        ) from None


def check_writable(path: Path, *inputs: Path | None) -> None:
    """Refuse a hopeless target before the work that would be lost with it."""
    if any(given and given.resolve() == path.resolve() for given in inputs):
        raise GatelabError(_("{path} is also an input. Choose another name.", path=path))
    if path.is_dir() or not os.access(path if path.exists() else path.resolve().parent, os.W_OK):
        raise GatelabError(
            _(
                "Cannot write {path}. Name a file in a folder that exists and is writable.",
                path=path,
            )
        )


def to_bytes(run: Run) -> bytes:
    task, task_arrays = run.task.pack()
    about = {
        "preset": run.preset.name,
        "settings": run.settings.model_dump(),
        "progress": asdict(run.progress),
        "history": [asdict(record) for record in run.history],
    }
    arrays = {f"task.{name}": np.ascontiguousarray(array) for name, array in task_arrays.items()}
    arrays |= {"state": run.learner.state, "snapshots": np.stack(run.snapshots)}
    arrays["task"] = np.frombuffer(json.dumps(task).encode(), np.uint8)  # may outgrow a header
    text = json.dumps(about)
    metadata = {
        "gatelab_format": str(FORMAT_VERSION),
        "run": text,
        "crc32": _checksum(text, arrays),
    }
    return safetensors.numpy.save(arrays, metadata)


def from_bytes(source: Source) -> Run:
    try:
        arrays = safetensors.numpy.load(source.content)
        metadata = _metadata(source.content)
        version = int(metadata["gatelab_format"])
        if version <= FORMAT_VERSION:
            if metadata["crc32"] != _checksum(metadata["run"], arrays):
                raise ValueError("the checksum differs")
            with np.errstate(all="ignore"):
                return _rebuild(json.loads(metadata["run"]), arrays)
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


def _rebuild(about: dict[str, Any], arrays: dict[str, Array]) -> Run:
    preset = find_preset(about["preset"])
    stored = {name[5:]: array for name, array in arrays.items() if name.startswith("task.")}
    task = preset.task.unpack(json.loads(arrays["task"].tobytes()), stored)
    run = Run(preset, preset.kind().changed(about["settings"]), task, begin=False)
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
    run.restore(progress, arrays["state"])
    run.history, run.snapshots = history, list(arrays["snapshots"])
    return run


def _metadata(content: bytes) -> dict[str, str]:
    """safetensors reads metadata only from a path. It is JSON, behind its length in 8 bytes."""
    return json.loads(content[8 : 8 + int.from_bytes(content[:8], "little")])["__metadata__"]


def _checksum(text: str, arrays: dict[str, Array]) -> str:
    total = zlib.crc32(text.encode())
    for name in sorted(arrays):
        total = zlib.crc32(f"{name}{arrays[name].dtype}{arrays[name].shape}".encode(), total)
        total = zlib.crc32(arrays[name].ravel().data, total)
    return str(total)
