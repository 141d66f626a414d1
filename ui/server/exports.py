"""The files that a viewer's run can be downloaded as. These run in a helper process."""

import zipfile
from collections.abc import Iterator
from functools import partial
from tempfile import TemporaryFile

from gatelab.engine.exporting import exported
from gatelab.ui.server.viewers import Viewer

PIECE_BYTES = 1_000_000


def saved_run(viewer: Viewer) -> bytes:
    return viewer.jobs[0].run.to_bytes()


def export(form: str, viewer: Viewer) -> Iterator[bytes]:
    """One file as it is, and several as a zip archive."""
    files = exported(viewer.jobs[0].run, form)
    if len(files) == 1:
        yield from files.popitem()[1]
        return
    with TemporaryFile() as packed:
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name, content in files.items():
                with archive.open(name, "w", force_zip64=True) as file:
                    file.writelines(content)
        packed.seek(0)
        yield from iter(partial(packed.read, PIECE_BYTES), b"")
