"""The gatelab command. Results go to standard output, progress and errors to standard error."""

import json
import os
import sys
import warnings
from pathlib import Path
from typing import Annotated, Any

import orjson
import typer

from gatelab import engine
from gatelab.cli.forecast import forecast
from gatelab.cli.homework import check, exercises
from gatelab.cli.importing import import_file
from gatelab.cli.options import BAD_INPUT, DIVERGED, INTERRUPTED, parse_settings
from gatelab.cli.printing import (
    describe,
    show_notes,
    show_outlook,
    show_presets,
    show_reading,
    show_saved,
    train_with_progress,
)
from gatelab.cli.questions import help_with_columns
from gatelab.cli.serve import serve
from gatelab.cli.sweep import sweep
from gatelab.engine.cells.forces import Force
from gatelab.engine.cells.values import HIDDEN
from gatelab.engine.data.account import FileError
from gatelab.engine.exporting import export as export_run
from gatelab.engine.files import check_writable
from gatelab.engine.messages import LANGUAGES, GatelabError, _, reader_language
from gatelab.engine.recurrent.reading import check_forces, parse_force
from gatelab.engine.verdict import judge

if (language := os.environ.get("GATELAB_LANGUAGE", "en")) in LANGUAGES:
    reader_language.set(language)

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.callback(invoke_without_command=True, help=_("Without a command, starts the app."))(serve)
app.command(help=_("Train a grid of settings over several seeds."))(sweep)
app.command(help=_("Forecast the values after the end of a saved run's series."))(forecast)
app.command(help=_("Write the starter files of the homework."))(exercises)
app.command(help=_("Mark homework. This runs the code in the files."))(check)
app.command("import", help=_("Turn another tool's file into a run, to look inside it."))(
    import_file
)

AsJson = Annotated[bool, typer.Option("--json", help=_("Print JSON."))]
RunFile = Annotated[Path, typer.Argument(metavar="RUN", help=_("A saved run."))]


@app.command(help=_("List the presets."))
def presets(as_json: AsJson = False) -> None:
    listed = [
        {
            "name": p.name,
            "title": _(p.title),
            "about": _(p.about),
            "settings": p.settings().model_dump(),
        }
        for p in engine.PRESETS.values()
    ]
    (print_json if as_json else show_presets)(listed)


@app.command(help=_("Train a preset, with any of its settings changed."))
def train(
    preset: str,
    changes: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help=_("Change a setting."))
    ] = None,
    data: Annotated[Path | None, typer.Option(help=_("A file to train on"))] = None,
    test: Annotated[
        Path | None, typer.Option(help=_("A separate held-out file (optional)"))
    ] = None,
    out: Annotated[Path | None, typer.Option(help=_("Where to save the run."))] = None,
    as_json: AsJson = False,
) -> None:
    settings = parse_settings(changes or [])
    engine.find_preset(preset).settings(**settings)  # so that `--set data=…` is no keyword below
    if out:
        check_writable(out, data, test)
    run = engine.start(preset, data, test, **settings)
    show_notes(run)
    train_with_progress(run)
    try:
        if out:
            save_trained(run, out)
    finally:  # a full disk must not cost the result too
        if as_json:
            print_json(run.summary())
        else:
            print(describe(run))
            if run.status == "finished" and run.preset.uses("horizon"):
                show_outlook(run.forecast())
    if run.status == "diverged":
        print(judge(run).sentence, file=sys.stderr)
    elif run.status == "stopped":
        print(
            _("Stopped at update {step:,} of {steps:,}.", step=run.step, steps=run.steps),
            file=sys.stderr,
        )
    raise typer.Exit({"finished": 0, "diverged": DIVERGED}.get(run.status, INTERRUPTED))


@app.command(help=_("Show what a saved run makes of an input, gate by gate."))
def inspect(
    run: RunFile,
    given: Annotated[str, typer.Option("--input", help=_("Text, or a JSON list of rows."))],
    force: Annotated[
        list[str] | None, typer.Option(metavar="GATE=VALUE[@TIMESTEP]", help=_("Overrule a gate."))
    ] = None,
    unit: Annotated[int | None, typer.Option(help=_("Force only this unit, and show it."))] = None,
    layer: Annotated[int | None, typer.Option(help=_("Force only this layer."))] = None,
    temperature: Annotated[
        float, typer.Option(help=_("Above 0, each symbol is picked at random."))
    ] = 0.0,
    as_json: AsJson = False,
) -> None:
    forces = [parse_force(text, unit, layer) for text in force or []]
    loaded = engine.load(run)
    reading = loaded.inspect(given, forces, temperature)
    # The unit and the layer must exist, even where nothing is forced.
    check_forces([Force(HIDDEN, 0, None, unit, layer)], loaded.learner.network, 1)
    if as_json:
        print_json(reading.as_json())
    else:
        show_reading(reading, unit or 1)


@app.command(help=_("Write a saved run's weights for another tool."))
def export(
    run: RunFile,
    form: Annotated[str, typer.Option("--format", metavar="pytorch|word2vec|projector")],
    out: Annotated[Path, typer.Option(help=_("A file, or for the projector a folder."))],
) -> None:
    if form != "projector":
        check_writable(out, run)
    export_run(engine.load(run), form, out)


def print_json(value: Any) -> None:
    # orjson writes null for what is not finite; json's ASCII suits every terminal's encoding.
    print(json.dumps(json.loads(orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY))))


def save_trained(run: engine.Run, out: Path) -> None:
    if run.status == "stopped" and out.is_file():  # Ctrl+C is no wish to replace a whole run
        out = out.with_stem(f"{out.stem}-step{run.step}")
    run.save(out)
    show_saved(out)


def main() -> None:
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    warnings.formatwarning = lambda message, *where, **more: f"{message}\n"
    try:
        app(prog_name="gatelab")
    except GatelabError as error:
        print(error, file=sys.stderr)
        if isinstance(error, FileError) and error.asks:
            print(help_with_columns(error.account), file=sys.stderr)
        sys.exit(BAD_INPUT)
