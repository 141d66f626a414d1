"""Train, Pause, Step, Reset, the pace, and the slider that rewinds."""

from gatelab.engine.messages import _
from gatelab.ui.live.controls import button, select
from gatelab.ui.live.html import Html, bar, join, tag, warning
from gatelab.ui.server.viewers import Viewer


def run_controls(viewer: Viewer) -> Html:
    run = max((job.run for job in viewer.jobs), key=lambda run: run.steps)
    step = run.history[min(viewer.place, len(run.history) - 1)].step
    paces = {"slow": _("slow"), "normal": _("normal"), "full": _("full speed")}
    rewind = tag(
        "input", type="range", data_key="place", min=0, max=viewer.last, value=viewer.place
    )
    controls = bar(
        # Two buttons and not one that toggles, so that a late click cannot do the opposite.
        button(_("Train"), {"do": "train"}, "train", _("Key: T"), disabled=viewer.playing),
        button(_("Pause"), {"do": "pause"}, "pause", _("Key: P"), disabled=not viewer.playing),
        button(
            _("Step"),
            {"do": "step"},
            hint=_("Train to the next snapshot: one update at first, more later. Key: S"),
            disabled=viewer.at_end,
        ),
        button(_("Reset"), {"do": "reset"}, hint=_("Back to the first weights.")),
        select(_("Pace"), "pace", viewer.pace, paces),
        tag("label", tag("span", _("Rewind")), rewind, cls="control wide"),
        tag(
            "output",
            _("step {step:,} / {steps:,}", step=step, steps=run.steps),
            cls="counter",
            data_step=step,
        ),
    )
    if any(job.failed for job in viewer.jobs + viewer.extras):
        failure = _("Training stopped: its worker kept failing. Try a smaller model.")
        return join(controls, warning(failure))
    return controls
