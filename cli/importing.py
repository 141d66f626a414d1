"""The command that turns another tool's file into a run."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from gatelab.engine.data.source import Source
from gatelab.engine.files import check_writable
from gatelab.engine.importing.pytorch import PICKLED, from_torch_file
from gatelab.engine.messages import _
from gatelab.engine.saving import from_bytes


def import_file(
    file: Annotated[Path, typer.Argument(help=_("A PyTorch state dict."))],
    out: Annotated[Path, typer.Option(help=_("Where to save the run."))],
) -> None:
    check_writable(out, file)
    source = Source.read(file)
    run = from_torch_file(source) if source.content.startswith(PICKLED) else from_bytes(source)
    run.save(out)
    print(*run.task.notes(), _("Saved to {path}.", path=out), sep="\n", file=sys.stderr)
