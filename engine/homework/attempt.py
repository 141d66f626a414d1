"""Runs one student's file, as a process of its own: python attempt.py JOB RESULTS

It never sees the answers. It imports nothing of gatelab's, so that it starts quickly.
"""

import json
import os
import sys
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np


def as_arrays(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: as_arrays(each) for name, each in value.items()}
    return np.array(value) if isinstance(value, list) else value


def as_json(value: Any) -> Any:
    """For what the json module cannot write by itself."""
    return np.asarray(value, float).tolist()


def outcome(work: Callable[[], Any], file: str) -> dict[str, Any]:
    try:
        return {"returned": work()}
    except BaseException as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == file]
        line = lines[-1] if lines else getattr(error, "lineno", 1)
        return {"error": type(error).__name__, "why": str(error)[:300], "line": line}


def main(job_file: str, results_file: str) -> None:
    job = json.loads(Path(job_file).read_text(encoding="utf-8"))
    names: dict[str, Any] = {"__name__": "homework", "__file__": job["file"]}

    def load() -> None:
        exec(compile(job["source"], job["file"], "exec"), names)

    def call(function: str) -> list[Any]:
        calls = (names[function](*as_arrays(case).values()) for case in job["cases"][function])
        # Each is written out at once, in case the next call fills the same array.
        return [json.loads(json.dumps(result, default=as_json)) for result in calls]

    with Path(results_file).open("w", encoding="utf-8") as results:
        loaded = outcome(load, job["file"])
        for function in job["cases"]:
            found = loaded if "error" in loaded else outcome(partial(call, function), job["file"])
            print(json.dumps(found), file=results, flush=True)
    os._exit(0)  # without waiting for any thread that the file has started


if __name__ == "__main__":
    main(*sys.argv[1:])
