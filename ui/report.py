"""A report: one HTML file that opens offline, with a learner's answers and a run's charts."""

import json
from typing import NamedTuple

from gatelab.engine.messages import _, reader_language
from gatelab.ui.link import as_text
from gatelab.ui.live.assets import PLOTLY_JS, chart_script, panel_style, static
from gatelab.ui.live.drawing import BOARD, draw
from gatelab.ui.live.html import Html, join, say, table, tag
from gatelab.ui.live.labels import chart_labels
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.contestants import contestants
from gatelab.ui.reproduce import command_line
from gatelab.ui.server.viewers import Viewer


class Cover(NamedTuple):
    """What comes before the run: who wrote the report, and their answers."""

    title: str
    content: Html


def report(cover: Cover, viewer: Viewer | None = None) -> bytes:
    run = viewer and _run(viewer)
    page = tag(
        "html",
        Html('<meta charset="utf-8"><meta name="viewport" content="width=device-width">'),
        tag("title", cover.title),
        tag("style", Html(panel_style() + static("lesson.css", "report.css"))),
        tag("body", tag("h1", cover.title), cover.content, run, cls="gatelab"),
        lang=reader_language.get(),
    )
    return f"<!doctype html>{page}".encode()


def _run(viewer: Viewer) -> Html:
    scene = viewer.scene(in_report=True)
    parts = draw(viewer.board, scene)
    board = Html(json.loads(parts.pop(BOARD).json))
    figures = ",".join(f"{json.dumps(name)}:{part.json.decode()}" for name, part in parts.items())
    figures = figures.replace("<", "\\u003c")  # so that no text can end the script
    labels = json.dumps(chart_labels())
    script = f"{chart_script()}\n{static('report.js')}\nshowAll({{{figures}}}, {labels});"
    done, planned = scene.history[-1].step, scene.run.steps
    return join(
        tag("h2", _("The run: {title}", title=_(scene.run.preset.title))),
        say(_("After {done:,} of {planned:,} updates.", done=done, planned=planned)),
        board,
        tag("h2", _("Reproduce it")),
        tag("pre", "\n".join(command_line(each, viewer.choice) for each in scene.runs)),
        scene.task.is_trainable and _settings(scene),
        tag("script", Html(PLOTLY_JS.read_text(encoding="utf-8"))),
        tag("script", Html(script)),
    )


def _settings(scene: Scene) -> Html:
    """In a race, a column for each contestant."""
    columns = {_("Value"): [scene.run]}
    if len(scene.runs) > 1:
        columns = {one.name: one.runs for one in contestants(scene)}
    rows = []
    for name in filter(scene.run.preset.uses, scene.run.preset.kind.model_fields):
        values = ([as_text(getattr(r.settings, name)) for r in runs] for runs in columns.values())
        rows.append([name, *(", ".join(dict.fromkeys(texts)) for texts in values)])
    return table([_("Setting"), *columns], rows)
