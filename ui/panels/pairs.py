"""An encoder-decoder on held-out pairs."""

import numpy as np

from gatelab.engine.messages import _, shorten
from gatelab.engine.networks.decoding import decode
from gatelab.engine.networks.dense import NO_DROPOUT
from gatelab.engine.networks.shapes import END, Writer
from gatelab.ui.charts.style import GREEN, RED
from gatelab.ui.live.controls import button
from gatelab.ui.live.html import Html, card, coloured, table
from gatelab.ui.live.scene import Scene

TRIED, SHOWN = 100, 12


def held_out_pairs(scene: Scene) -> Html:
    task, network = scene.task, scene.network
    assert isinstance(network, Writer)
    rows = scene.learner.sample_rows(TRIED)
    start, _encoded = network.hand_over(task.scored.batch(rows), (), NO_DROPOUT)
    written = decode(network, start, np.full(len(rows), END), task.scored.y.longest)
    tried = [
        (task.write(task.scored.x[row]), task.spell(task.scored.y[row][:-1]), task.spell(symbols))
        for row, symbols in zip(rows, written)
    ]
    tried.sort(key=lambda texts: texts[1] == texts[2])
    title = _(
        "{wrong} of these {count} held-out pairs come out wrong. Mistakes are listed first.",
        wrong=sum(wanted != got for _given, wanted, got in tried),
        count=len(tried),
    )
    header = [_("Input"), _("Right answer"), _("The model's answer"), ""]
    return card(title, table(header, [_line(*texts) for texts in tried[:SHOWN]]))


def _line(given: str, wanted: str, got: str) -> list[str]:
    answer = coloured(
        f"{'✓' if got == wanted else '✗'} {shorten(got)}", GREEN if got == wanted else RED
    )
    look = button(_("Look"), {"tab": "try", "input": given, "step": None, "upto": None})
    return [shorten(given), shorten(wanted), answer, look]
