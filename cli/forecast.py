"""gatelab forecast: the values after the end of a saved run's series."""

from pathlib import Path
from typing import Annotated

import typer

from gatelab import engine
from gatelab.cli.printing import show_outlook, show_saved
from gatelab.engine.files import check_writable, write_file
from gatelab.engine.messages import _


def forecast(
    run: Annotated[Path, typer.Argument(metavar="RUN", help=_("A saved run."))],
    horizon: Annotated[
        int | None, typer.Option(help=_("How many values to forecast past the end of the series."))
    ] = None,
    out: Annotated[Path | None, typer.Option(help=_("Where to write the forecast as CSV."))] = None,
) -> None:
    if out:
        check_writable(out, run)
    outlook = engine.load(run).forecast(horizon)
    show_outlook(outlook)
    if out:
        write_file(out, outlook.as_csv())
        show_saved(out)
