"""What the commands show to people, as opposed to scripts."""

import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from gatelab.engine.messages import N_, _, format_number
from gatelab.engine.recurrent.reading import Reading
from gatelab.engine.run import Run
from gatelab.engine.tasks.outlook import Outlook
from gatelab.engine.verdict import beside_classical, classical_scores, format_score, judge

STOPS = {"SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"}  # the last is Windows closing a console
TITLES = {
    "forward": N_("Layer {layer}, forward, unit {unit}"),
    "backward": N_("Layer {layer}, backward, unit {unit}"),
}


def train_with_progress(run: Run) -> None:
    """Ctrl+C or a closed terminal stops between two updates, so the run so far can be saved."""
    from rich.console import Console
    from rich.progress import Progress

    interrupts: list[int] = []
    usual = signal.getsignal(signal.SIGINT)
    for name in STOPS.intersection(dir(signal)):
        signal.signal(getattr(signal, name), lambda number, _frame: interrupts.append(number))
    shown = Progress(console=Console(stderr=True), auto_refresh=False)
    with suppress(OSError), shown:  # writing to a terminal that has closed
        bar = shown.add_task(run.preset.name, total=run.steps)
        while not (run.ended or interrupts):
            run.advance(seconds=0.1)
            shown.update(bar, completed=run.step, refresh=True)
    signal.signal(signal.SIGINT, usual)  # the others must not cut the saving short


def describe(run: Run) -> str:
    tested = run.history[-1].comparisons if run.ended else ()  # on the very rows of the score
    baseline = tested[0].baseline if tested else run.task.baseline
    figures = _(
        "{steps:,} updates in {seconds:.2f} s. "
        "Loss {loss:.4g}; {name} {score} (baseline {baseline}).",
        steps=run.step,
        seconds=run.progress.seconds,
        loss=run.history[-1].loss,
        name=_(run.task.score_name),
        score=format_score(run.task, run.score),
        baseline=format_score(run.task, baseline),
    )
    if run.status != "finished":
        return figures
    classical = beside_classical(run.task, run.score, classical_scores(run.task))
    return "\n".join(filter(None, [figures, judge(run).sentence, classical]))


def printable(line: str) -> str:
    """Text from a user's file must not steer the terminal."""
    return "".join(each if each.isprintable() else " " for each in line)


def show_saved(path: Path) -> None:
    print(_("Saved to {path}.", path=path), file=sys.stderr)


def show_notes(run: Run) -> None:
    for note in run.task.notes():
        print(note, file=sys.stderr)


def show_presets(presets: list[dict[str, Any]]) -> None:
    for preset in presets:
        print(f"{preset['name']:<15}{preset['about']}")


def show_outlook(outlook: Outlook) -> None:
    from rich.console import Console
    from rich.table import Column, Table

    names = _("forecast"), _("low"), _("high")
    table = Table(_("time"), *(Column(name, justify="right") for name in names), box=None)
    for time, *numbers in zip(outlook.times, outlook.values, outlook.low, outlook.high):
        table.add_row(time, *map(format_number, numbers))
    Console(file=sys.stdout, markup=False, highlight=False, emoji=False).print(table)
    print(*outlook.notes)


def show_reading(reading: Reading, unit: int) -> None:
    from rich.console import Console
    from rich.table import Table

    console = Console(file=sys.stdout, markup=False, highlight=False, emoji=False)
    for layer in reading.layers:
        title = _(TITLES[layer.direction], layer=layer.layer, unit=unit)
        names = [value.symbol for value in layer.cell.about.shown]
        table = Table(_("timestep"), _("input"), *names, title=title, box=None)
        for t, token in enumerate(reading.tokens):
            values = (f"{getattr(layer, name)[t, unit - 1]:+.2f}" for name in names)
            table.add_row(str(t + 1), token if token.isprintable() else repr(token), *values)
        console.print(table)
    if reading.warning:
        print(reading.warning)
    elif isinstance(reading.output, dict):
        print(", ".join(f"{label}: {chance:.1%}" for label, chance in reading.output.items()))
    else:
        print(reading.output)
