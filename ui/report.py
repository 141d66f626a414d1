"""A run as one HTML file that opens offline, with every tab and its interactive charts."""

import json

from gatelab.engine.messages import _, listing
from gatelab.ui.link import as_text
from gatelab.ui.live.assets import PLOTLY_JS, static
from gatelab.ui.live.drawing import BOARD, draw
from gatelab.ui.live.html import Html, join, say, table, tag
from gatelab.ui.reproduce import command_line
from gatelab.ui.server.registry import REGISTRY
from gatelab.ui.server.viewers import Viewer


def report(viewer: Viewer) -> bytes:
    scene = REGISTRY.scene(viewer, in_report=True)
    parts = draw(viewer.board, scene)
    board = Html(json.loads(parts.pop(BOARD).json))
    figures = ",".join(f"{json.dumps(name)}:{part.json.decode()}" for name, part in parts.items())
    figures = figures.replace("<", "\\u003c")  # so that no text can end the script
    title, run = _(scene.run.preset.title), scene.run
    fields = filter(run.preset.uses, run.preset.kind.model_fields)
    settings = [
        (name, listing(dict.fromkeys(as_text(getattr(each.settings, name)) for each in scene.runs)))
        for name in fields
    ]
    body = join(
        tag("h1", title),
        say(_("step {step:,} / {steps:,}", step=scene.history[-1].step, steps=run.steps)),
        board,
        tag("h2", _("Reproduce it")),
        tag("pre", "\n".join(command_line(each, viewer.choice) for each in scene.runs)),
        table([_("Setting"), _("Value")], settings),
    )
    save_label = json.dumps(_("Save as a picture"))
    script = f"{static('charts.js', 'report.js')}\nshowAll({{{figures}}}, {save_label});"
    page = tag(
        "html",
        Html('<meta charset="utf-8"><meta name="viewport" content="width=device-width">'),
        tag("title", f"gatelab: {title}"),
        tag("style", Html(static("live.css", "report.css"))),
        tag("body", body, cls="gatelab"),
        tag("script", Html(PLOTLY_JS.read_text(encoding="utf-8"))),
        tag("script", Html(script)),
        lang=viewer.language,
    )
    return f"<!doctype html>{page}".encode()
