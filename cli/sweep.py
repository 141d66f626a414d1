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
from gatelab.engine.spreadsheets import csv_file, csv_lines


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
    table, interrupted = Table(out, sweeps.columns(trials[0])), False
    try:
        with sweeps.cluster(scheduler) if scheduler else sweeps.local_cores(len(trials)) as workers:
            done = sweeps.sweep(trials, workers, source)
            for row in track(done, _("Runs"), len(trials), console=Console(stderr=True)):
                table.add(row)
    except KeyboardInterrupt:
        interrupted = True
    table.finish()
    if table.has_result:
        _conclude(table.rows, len(trials), list(varied), table.path)
    if interrupted:
        raise typer.Exit(INTERRUPTED)
    if not table.has_result:
        raise GatelabError(_("Every run failed. {reason}", reason=table.rows[0]["reason"]))


class Table:
    """Each row is on the disk as soon as it is known, whatever then happens to this process.

    An earlier table stays until a run of this sweep has worked.
    """

    def __init__(self, path: Path, header: list[str]) -> None:
        self.path, self.header = path, header
        self.rows: list[dict[str, Any]] = []
        self._written = 0  # rows that the file holds

    @property
    def has_result(self) -> bool:
        return any(row["status"] != "failed" for row in self.rows)

    def add(self, row: dict[str, Any]) -> None:
        self.rows.append(row)
        if self.has_result:
            with suppress(GatelabError):  # Excel locks a file that it shows: try at the next row
                self._write_new_rows()

    def finish(self) -> None:
        """Write it again in the order of the runs: beside the file, if that is still locked."""
        if not (self.has_result or (self.rows and not self.path.exists())):
            return
        self.rows.sort(key=lambda row: row["run"])
        try:
            self._write_all()
        except GatelabError:
            self.path = self.path.with_stem(f"{self.path.stem}-{datetime.now():%H%M%S}")
            self._write_all()

    def _write_new_rows(self) -> None:
        if self._written:
            with writing(self.path), self.path.open("ab") as file:
                file.write(csv_lines(row.values() for row in self.rows[self._written :]))
        else:
            self._write_all()
        self._written = len(self.rows)

    def _write_all(self) -> None:
        write_file(self.path, csv_file(self.header, (row.values() for row in self.rows)))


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
