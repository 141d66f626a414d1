"""gatelab sweep: many runs, one table and one chart."""

from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

import typer

from gatelab.cli.options import INTERRUPTED, parse_assignments, parse_settings, typed_value
from gatelab.engine.data.source import Source
from gatelab.engine.files import check_writable, write_file, writing
from gatelab.engine.messages import GatelabError, _


def sweep(
    preset: Annotated[str, typer.Argument(help=_("One of the names that `presets` lists."))],
    out: Annotated[
        Path,
        typer.Option(metavar="FILE.csv", help=_("The table. A chart is written beside it.")),
    ],
    changes: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help=_("A setting for every run.")),
    ] = None,
    grid: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=A,B,...", help=_("A setting, and the values to try.")),
    ] = None,
    seeds: Annotated[int, typer.Option(help=_("How many seeds each combination gets."))] = 3,
    data: Annotated[Path | None, typer.Option(help=_("Your own file to train on."))] = None,
    scheduler: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help=_("Train on a Dask cluster, not on this machine.")),
    ] = None,
) -> None:
    """Train a grid of settings over several seeds, on all cores."""
    from rich.console import Console
    from rich.progress import track

    from gatelab.engine import sweep as sweeps

    varied = _parse_grid(grid or [])
    trials = sweeps.plan(preset, parse_settings(changes or []), varied, seeds)
    source = Source.read(data) if data else None
    _check_output(out, data)
    header = "\ufeff".encode() + sweeps.csv_lines([sweeps.columns(trials[0])])  # marked for Excel
    rows: list[dict[str, Any]] = []
    written = 0  # rows that the file holds
    interrupted = begun = False  # an earlier table stays until a run of this sweep has worked
    try:
        with sweeps.cluster(scheduler) if scheduler else sweeps.local_cores(len(trials)) as workers:
            done = sweeps.sweep(trials, workers, source)
            for row in track(done, _("Runs"), len(trials), console=Console(stderr=True)):
                rows.append(row)
                begun = begun or row["status"] != "failed"
                with suppress(
                    GatelabError
                ):  # Excel locks a file that it shows: try at the next row
                    lines = sweeps.csv_lines(row.values() for row in rows[written:])
                    if begun:
                        _append(out, lines) if written else write_file(out, header + lines)
                        written = len(rows)
    except KeyboardInterrupt:
        interrupted = True
    if begun or (rows and not out.exists()):
        rows.sort(key=lambda row: row["run"])
        out = _write_here_or_beside(out, header + sweeps.csv_lines(row.values() for row in rows))
    if begun:
        _conclude(rows, len(trials), list(varied), out)
    if interrupted:
        raise typer.Exit(INTERRUPTED)
    if not begun:
        raise GatelabError(_("Every run failed. {reason}", reason=rows[0]["reason"]))


def _parse_grid(pairs: list[str]) -> dict[str, list[str]]:
    """A key that is given twice gets the values of both."""
    grid: dict[str, list[str]] = {}
    for pair in pairs:
        for key, values in parse_assignments([pair]).items():
            grid.setdefault(key, []).extend(
                typed_value(key, value.strip()) for value in values.split(",")
            )
    return grid


def _check_output(out: Path, data: Path | None) -> None:
    if out.suffix.lower() != ".csv":
        raise GatelabError(_("The table's name must end in .csv, as in --out sweep.csv."))
    for path in (out, out.with_suffix(".html")):
        check_writable(path, data)


def _append(out: Path, line: bytes) -> None:
    """Each row is on the disk as soon as it is known, whatever then happens to this process."""
    with writing(out), out.open("ab") as file:
        file.write(line)


def _write_here_or_beside(out: Path, table: bytes) -> Path:
    try:
        write_file(out, table)
    except GatelabError:
        write_file(out := out.with_stem(f"{out.stem}-{datetime.now():%H%M%S}"), table)
    return out


def _conclude(rows: list[dict[str, Any]], planned: int, varied: list[str], out: Path) -> None:
    from gatelab.ui.charts.sweep import sweep_page

    chart = out.with_suffix(".html")
    write_file(chart, sweep_page(rows, varied).encode())
    statuses = [row["status"] for row in rows]
    counts = {status: statuses.count(status) for status in ("finished", "diverged", "failed")}
    print(
        _(
            "Of {planned:,} runs, {finished:,} finished, {diverged:,} diverged and {failed:,} "
            "failed. The table is {table}, and the chart is {chart}.",
            planned=planned,
            table=out,
            chart=chart,
            **counts,
        )
    )
