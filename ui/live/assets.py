"""The files that the browser needs, all from this machine."""

import json
from functools import cache
from importlib.resources import files
from pathlib import Path

from gatelab.ui.charts.style import ON_DARK

STATIC = Path(__file__).parents[1] / "static"
PLOTLY_JS = Path(str(files("plotly") / "package_data" / "plotly.min.js"))


@cache
def static(*names: str) -> str:
    return "\n".join((STATIC / name).read_text(encoding="utf-8") for name in names)


@cache
def chart_script() -> str:
    """What draws the charts, in the app and in a report."""
    scripts = static("charts.js", "picking.js", "tables.js", "figures.js", "terms.js", "belt.js")
    return f"const ON_DARK = {json.dumps(ON_DARK)};\n{scripts}"


@cache
def panel_script() -> str:
    return chart_script() + static("morph.js", "outbox.js", "pad.js", "controls.js", "live.js")


def panel_style() -> str:
    return static("live.css", "belt.css")
