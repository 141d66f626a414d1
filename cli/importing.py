"""The command that turns another tool's file into a run."""

from pathlib import Path
from typing import Annotated

import typer

from gatelab.cli.printing import show_notes, show_saved
from gatelab.engine.data.source import Source
from gatelab.engine.files import check_writable
from gatelab.engine.importing.pytorch import PICKLED, from_torch_file
from gatelab.engine.importing.vectors import from_vectors, is_a_model
from gatelab.engine.messages import _
from gatelab.engine.saving import from_bytes
from gatelab.engine.word2vec.vector_files import MAX_WORDS


def import_file(
    file: Annotated[Path, typer.Argument(help=_("A PyTorch state dict, or word vectors."))],
    out: Annotated[Path, typer.Option(help=_("Where to save the run."))],
    limit: Annotated[int, typer.Option(help=_("Keep at most this many words."))] = MAX_WORDS,
) -> None:
    check_writable(out, file)
    if is_a_model(file):
        source = Source.read(file)
        run = from_torch_file(source) if source.content.startswith(PICKLED) else from_bytes(source)
    else:
        run = from_vectors(file, limit)
    run.save(out)
    show_notes(run)
    show_saved(out)
