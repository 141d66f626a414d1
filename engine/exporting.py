"""A run's weights in other tools' formats."""

import json
from collections.abc import Iterable
from pathlib import Path

import safetensors.numpy

from .files import write_file
from .messages import GatelabError, _, listing, shorten
from .run import Run
from .word2vec.export import projector_files, word2vec_text

FORMATS = ("pytorch", "word2vec", "projector")


def exported(run: Run, form: str) -> dict[str, Iterable[bytes]]:
    """File names and their contents, in pieces."""
    if form == "pytorch":
        return {"weights.safetensors": [_for_pytorch(run)]}
    if form == "word2vec":
        return {"vectors.txt": word2vec_text(run.vectors)}
    if form == "projector":
        return projector_files(run.vectors)
    raise GatelabError(
        _(
            "There is no format “{name}”. The formats are: {names}.",
            name=shorten(form),
            names=listing(FORMATS),
        )
    )


def export(run: Run, form: str, path: str | Path) -> None:
    """Write one file at `path`, or for the projector a folder of two."""
    files, path = exported(run, form), Path(path)
    for name, content in files.items():
        write_file(path / name if len(files) > 1 else path, content)


def _for_pytorch(run: Run) -> bytes:
    metadata = {"gatelab_model": json.dumps(run.learner.export_facts())}  # for the way back in
    return safetensors.numpy.save(run.learner.state_dict(), metadata)
