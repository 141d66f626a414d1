"""The command and the Python lines that give the same run."""

import re
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from gatelab.engine.cells.own import OwnCell
from gatelab.engine.run import Run
from gatelab.ui.choice import Choice, changes_of
from gatelab.ui.link import as_text

IMPORT = "gatelab import YOUR_FILE --out run.safetensors"


def command_line(run: Run, choice: Choice) -> str:
    if not run.task.is_trainable:
        return IMPORT
    words = ["gatelab", "train", run.preset.name]
    for name, value in changes_of(run).items():
        words += ["--set", f"{name}={as_text(_typed(value))}"]
    for option, name in _files(choice).items():
        words += [f"--{option}", name]
    return " ".join(map(_quoted, words))


def python_lines(runs: Sequence[Run], choice: Choice) -> str:
    lines = ["from gatelab import engine", ""]
    if not runs[0].task.is_trainable:
        return "\n".join([*lines, 'run = engine.load("run.safetensors")'])
    for run in runs:
        named = [
            f"{name}={_typed(value)!r}"
            for name, value in (_files(choice) | changes_of(run)).items()
        ]
        arguments = ", ".join([repr(run.preset.name), *named])
        lines += [f"run = engine.train({arguments})", "print(run.score)"]
    return "\n".join(lines)


def _quoted(word: str) -> str:
    """In double quotes wherever every shell reads those alike: cmd.exe keeps single ones."""
    if re.fullmatch(r"[\w.=/:+-]+", word):
        return word
    return shlex.quote(word) if re.search(r'["$`\\!%“”„]', word) else f'"{word}"'


def _files(choice: Choice) -> dict[str, str]:
    given = {"data": choice.data, "test": choice.test}
    names = {option: file.name for option, file in given.items() if file}
    return names or ({"data": "YOUR_FILE"} if choice.has_own_data else {})


def _typed(value: Any) -> Any:
    """A learner's own cell is given by its file."""
    return Path(value.script.path).name if isinstance(value, OwnCell) and value.script else value
