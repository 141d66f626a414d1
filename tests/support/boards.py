"""Draws a page's board, as the frame route would, without a browser or workers."""

import html
import json
import re
import sys
from contextvars import copy_context

from streamlit.testing.v1 import AppTest

from gatelab.ui.live.drawing import BOARD, draw
from gatelab.ui.navigation import page_file, page_of
from gatelab.ui.server.registry import REGISTRY


def open_page(page, **query):
    app = AppTest.from_file(str(page_file(page)), default_timeout=120)
    app.query_params.update({key: str(value) for key, value in query.items()})
    main = sys.modules["__main__"]
    app.run()
    sys.modules["__main__"] = main  # else a process that a later test spawns would run the page
    assert not app.exception
    return app


def viewer_for(preset, trained=True, page=None, **query):
    """The viewer that a link to this preset opens."""
    page = page or page_of(preset)
    app = open_page(page, preset=preset, **query)
    assert not app.error, app.error[0].value
    viewer = app.session_state["session"].pages[page].viewer
    REGISTRY.free_abandoned(0)  # no later test may get these jobs, already trained
    if trained:
        for job in viewer.jobs + viewer.extras:
            job.run.advance()
        viewer.go_to(viewer.last)
    return viewer


class Frame:
    def __init__(self, viewer, every_tab=False, language="en", **view):
        viewer.view, viewer.language = view, language
        scene = viewer.scene(in_report=every_tab)
        parts = copy_context().run(draw, viewer.board, scene)  # keeps our own language
        self.figures = {name: json.loads(part.json) for name, part in parts.items()}
        self.html = self.figures.pop(BOARD)
        self.text = html.unescape(re.sub(r"<[^>]*>", "", self.html))
