"""What a viewer is told while it waits."""

from gatelab.engine.cells.cell import UNCOMPILED
from gatelab.engine.cells.own import cell_of
from gatelab.engine.messages import _
from gatelab.ui.server.pool import Pool
from gatelab.ui.server.viewers import Viewer

COMPILING_SECONDS = 0.5  # shorter waits need no word
IN_LINE_SECONDS = 1.5


def training_notice(viewer: Viewer, pool: Pool) -> str:
    stalled = viewer.stalled_seconds
    if stalled > COMPILING_SECONDS and viewer.place == 0 and pool.compiling:
        return _("Compiling the model's code. This takes a few seconds, the first time only.")
    if stalled > IN_LINE_SECONDS and not any(job.busy for job in viewer.jobs):
        line = pool.line
        if places := [line[job] for job in viewer.jobs if job in line]:
            return in_line(min(places))
    if viewer.is_catching_up:
        return _("Catching up to update {step:,}…", step=viewer.aimed_step)
    if slow := [job.run.settings.cell for job in viewer.jobs if job.run.learner.compiler_failed]:
        return _(UNCOMPILED, cell=cell_of(slow[0]).title)
    return ""


def in_line(place: int) -> str:
    return _("The server is busy. You are number {place} in line.", place=place)
