"""The file of a saved run: safetensors, with JSON in its metadata and a checksum over both."""

import json
import zlib
from typing import Any, NamedTuple

import numpy as np
import safetensors.numpy

from .learning import Array

FORMAT_VERSION = 2
TASK = "task."  # before the names of the task's arrays


class Contents(NamedTuple):
    about: dict[str, Any]  # the preset, the settings, the progress and the curves
    arrays: dict[str, Array]  # the learner's state, and the snapshots
    task: dict[str, Any]
    task_arrays: dict[str, Array]


def pack(contents: Contents) -> bytes:
    arrays = {TASK + name: np.ascontiguousarray(a) for name, a in contents.task_arrays.items()}
    arrays |= contents.arrays
    arrays["task"] = np.frombuffer(json.dumps(contents.task).encode(), np.uint8)  # may be long
    text = json.dumps(contents.about)
    metadata = {"gatelab_format": str(FORMAT_VERSION), "run": text}
    return safetensors.numpy.save(arrays, metadata | {"crc32": _checksum(text, arrays)})


def version_of(content: bytes) -> int:
    return int(metadata_of(content)["gatelab_format"])


def unpack(content: bytes) -> Contents:
    arrays, metadata = safetensors.numpy.load(content), metadata_of(content)
    if metadata["crc32"] != _checksum(metadata["run"], arrays):
        raise ValueError("the checksum differs")
    task = json.loads(arrays.pop("task").tobytes())
    of_task = {name[len(TASK) :]: arrays.pop(name) for name in [*arrays] if name.startswith(TASK)}
    return Contents(json.loads(metadata["run"]), arrays, task, of_task)


def metadata_of(content: bytes) -> dict[str, str]:
    """safetensors reads metadata only from a path. It is JSON, behind its length in 8 bytes."""
    return (
        json.loads(content[8 : 8 + int.from_bytes(content[:8], "little")]).get("__metadata__") or {}
    )


def _checksum(text: str, arrays: dict[str, Array]) -> str:
    total = zlib.crc32(text.encode())
    for name in sorted(arrays):
        total = zlib.crc32(f"{name}{arrays[name].dtype}{arrays[name].shape}".encode(), total)
        total = zlib.crc32(arrays[name].ravel().data, total)
    return str(total)
