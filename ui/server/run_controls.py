"""Train, Pause, Step, Reset, the pace, and the slider that rewinds."""

from gatelab.engine.messages import _
from gatelab.ui.live.controls import button, select
from gatelab.ui.live.html import Html, bar, join, tag, warning
from gatelab.ui.server.viewers import Controls


def run_controls(shown: Controls) -> Html:
    if not shown.steps:  # a model from elsewhere, which cannot train
        return Html()
    paces = {"slow": _("slow"), "normal": _("normal"), "full": _("full speed")}
    rewind = tag("input", type="range", data_key="place", min=0, max=shown.last, value=shown.place)
    controls = bar(
        # Two buttons and not one that toggles, so that a late click cannot do the opposite.
        button(_("Train"), {"do": "train"}, "train", _("Key: T"), disabled=shown.playing),
        button(_("Pause"), {"do": "pause"}, "pause", _("Key: P"), disabled=not shown.playing),
        button(
            _("Step"),
            {"do": "step"},
            hint=_("Train to the next snapshot: one update at first, more later. Key: S"),
            disabled=shown.at_end,
        ),
        button(_("Reset"), {"do": "reset"}, hint=_("Back to the first weights.")),
        shown.is_pinned is not None and _pin(shown.is_pinned),
        select(_("Pace"), "pace", shown.pace, paces),
        tag("label", tag("span", _("Rewind")), rewind, cls="control wide"),
        tag(
            "output",
            _("update {step:,} of {steps:,}", step=shown.step, steps=shown.steps),
            cls="counter",
            data_step=shown.step,
        ),
    )
    if shown.failed:
        failure = _("Training stopped: its worker kept failing. Try a smaller model.")
        return join(controls, warning(failure))
    return controls


def _pin(is_pinned: bool) -> Html:
    if is_pinned:
        return button(_("Unpin"), {"do": "unpin"})
    return button(_("Pin"), {"do": "pin"}, hint=_("Keep this run, to compare it with the next."))
