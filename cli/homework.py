"""The commands for homework: one writes the starter files, and one marks what comes back."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from gatelab.cli.printing import printable
from gatelab.engine.files import check_writable, write_file
from gatelab.engine.messages import GatelabError, _, reader_language
from gatelab.engine.spreadsheets import csv_file

FAILED = 1  # the exit code


def exercises(
    folder: Annotated[Path, typer.Argument(help=_("Where to write them."))],
    language: Annotated[
        Literal["en", "ko"] | None, typer.Option(help=_("The language of the instructions."))
    ] = None,
) -> None:
    from gatelab.engine.homework.exercises import write_starters

    reader_language.set(language or reader_language.get())
    print(*write_starters(folder), sep="\n")


def check(
    files: Annotated[list[Path], typer.Argument(help=_("Python files, or folders of them."))],
    out: Annotated[Path | None, typer.Option(help=_("Where to write the marks, as CSV."))] = None,
    seconds: Annotated[float, typer.Option(min=0.1, help=_("How long each file may run."))] = 5,
    memory: Annotated[int, typer.Option(min=100, help=_("The MB that each may use."))] = 1000,
) -> None:
    from gatelab.engine.homework.marking import mark_files
    from gatelab.engine.homework.sandbox import Limits

    paths = [path for given in files for path in _python_files(given)]
    if out:
        check_writable(out, *paths)
    marks = []
    for mark in mark_files(paths, Limits(seconds, memory)):
        marks.append(mark)
        result = _("pass") if mark.passed else _("FAIL")
        line = "  ".join([result, mark.file, mark.exercise, mark.comment])
        print(printable(line).rstrip(), flush=True)
    passed = sum(mark.passed for mark in marks)
    print(_("{passed} of {count} passed.", passed=passed, count=len(marks)))
    if out:
        rows = [(mark.file, mark.exercise, int(mark.passed), mark.comment) for mark in marks]
        write_file(out, csv_file(["file", "exercise", "mark", "comment"], rows))
    raise typer.Exit(FAILED if passed < len(marks) else 0)


def _python_files(given: Path) -> list[Path]:
    if not given.is_dir():
        return [given]
    if found := sorted(given.rglob("[!.]*.py")):
        return found
    raise GatelabError(_("There is no Python file in {folder}.", folder=given))
