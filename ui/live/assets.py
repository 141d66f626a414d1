"""The files that the browser needs, all from this machine."""

from importlib.util import find_spec
from pathlib import Path

STATIC = Path(__file__).parents[1] / "static"
_plotly = find_spec("plotly")
assert _plotly and _plotly.origin
PLOTLY_JS = Path(_plotly.origin).parent / "package_data" / "plotly.min.js"


def static(*names: str) -> str:
    return "\n".join((STATIC / name).read_text(encoding="utf-8") for name in names)
