"""The files that the browser needs, all from this machine."""

from functools import cache
from importlib.resources import files
from pathlib import Path

STATIC = Path(__file__).parents[1] / "static"
PLOTLY_JS = Path(str(files("plotly") / "package_data" / "plotly.min.js"))


@cache
def static(*names: str) -> str:
    return "\n".join((STATIC / name).read_text(encoding="utf-8") for name in names)
