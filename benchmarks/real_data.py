"""The presets on real data: python -m benchmarks.real_data FOLDER [PART...]

FOLDER holds sst2.train.tsv, sst2.test.tsv, nsmc.train.tsv, nsmc.test.tsv, dates.tsv,
airline.csv and temperatures.csv. Each part prints a Markdown table.
"""

import argparse
import subprocess
import sys
import time
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from gatelab import engine
from gatelab.engine.data.series import read_series
from gatelab.engine.data.source import Source
from gatelab.engine.data.texts import read_labelled
from gatelab.engine.tasks.examples import Examples
from gatelab.engine.threads import one_thread
from gatelab.engine.verdict import format_score

TURNS = 5
# A process reports its own peak, so that PyTorch and earlier runs are not counted. Linux only.
PEAK = """
import re, sys
from pathlib import Path
from gatelab import engine
run = engine.train("sentiment", *sys.argv[1:])
print(re.search(r"VmHWM:\\s*(\\d+)", Path("/proc/self/status").read_text("ascii"))[1], run.score,
      run.task.baseline, run.progress.seconds)
"""


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*names: str) -> None:
    print()
    row(*names)
    print("|" + "---|" * len(names))


def files(folder: Path, name: str) -> list[Path]:
    return [folder / f"{name}.{part}.tsv" for part in ("train", "test")]


def sentiment(folder: Path) -> None:
    """Whole runs with the preset's defaults, each in a process of its own."""
    header("sentiment on", "Accuracy", "Baseline", "Training, s", "Peak memory, MB")
    sets = {"shipped reviews": [], "SST-2": files(folder, "sst2"), "NSMC": files(folder, "nsmc")}
    for name, paths in sets.items():
        printed = subprocess.check_output([sys.executable, "-c", PEAK, *paths])
        kibibytes, score, baseline, seconds = map(float, printed.split())
        row(name, f"{score:.1%}", f"{baseline:.1%}", f"{seconds:.1f}", round(kibibytes * 1024e-6))


def scores(folder: Path) -> None:
    header("Preset", "Data", "Score", "Held out", "Baseline", "Training, s")
    cases: list[tuple[str, str, dict[str, Any]]] = [
        ("names", "shipped names", {}),
        ("names", "shipped Korean places", {"language": "ko"}),
        ("shakespeare", "shipped plays", {}),
        ("pairs", "dates.tsv", {"data": folder / "dates.tsv"}),
        ("forecast", "shipped sunspots", {}),
        ("forecast", "shipped CO2", {"corpus": "co2"}),
        ("forecast", "airline.csv", {"data": folder / "airline.csv"}),
        ("forecast", "temperatures.csv", {"data": folder / "temperatures.csv"}),
    ]
    for preset, name, given in cases:
        run = engine.train(preset, **given)
        figures = [format_score(run.task, score) for score in (run.score, run.task.baseline)]
        row(preset, name, run.task.score_name, *figures, f"{run.progress.seconds:.1f}")


def epoch(folder: Path) -> None:
    """One epoch on the same batches, in turns so that both meet the same machine."""
    from benchmarks.peer import Twin  # slow to import

    header("An epoch of sentiment", "gatelab, s", "PyTorch, s", "Share of PyTorch's time")
    for name in ("sst2", "nsmc"):
        for both_ways, model in ((True, "the preset"), (False, "one direction")):
            run = engine.start("sentiment", *files(folder, name), bidirectional=both_ways)
            trainers, seconds = (run.learner, Twin(run)), [0.0, 0.0]
            with one_thread():
                for steps in np.array_split(np.arange(run.learner.order.per_epoch), TURNS):
                    for k, trainer in enumerate(trainers):
                        seconds[k] += timed(partial(train, trainer, steps.tolist()))
            ours, theirs = seconds
            row(f"{name}, {model}", f"{ours:.2f}", f"{theirs:.2f}", f"{ours / theirs:.2f}")


def vocabulary(folder: Path) -> None:
    """The same sentences, with their words' numbers spread over ever larger tables."""
    header("Vocabulary", "A step, µs")
    run = engine.start("sentiment", *files(folder, "sst2"))
    task = run.learner.task
    for factor in (1, 4, 16):
        x = replace(task.train.x, values=task.train.x.values * factor)
        larger = replace(task, train=Examples(x, task.train.y), words=task.words * factor)
        learner = run.preset.model.learner(larger, run.settings)
        with one_thread():
            seconds = best(partial(train, learner, range(200)))
        row(f"{len(larger.words):,}", f"{seconds / 200 * 1e6:,.0f}")


def reading(folder: Path) -> None:
    header("Reading", "Rows", "Seconds", "With ten times the rows", "Ratio")
    reviews = (folder / "nsmc.train.tsv").read_bytes().split(b"\n")[1:20_001]
    hours = np.datetime64("2000-01-01T00:00") + np.arange(200_000) * 60
    values = [f"{hour},{place % 97}.5".encode() for place, hour in enumerate(hours)]
    cases = [("Labelled texts", read_labelled, reviews * 10), ("A series", read_series, values)]
    for name, read, lines in cases:
        few, many = (
            best(partial(read, Source("rows.txt", b"\n".join(part))))
            for part in (lines[: len(lines) // 10], lines)
        )
        row(name, f"{len(lines) // 10:,}", f"{few:.3f}", f"{many:.3f}", f"{many / few:.1f}")


def train(trainer: Any, steps: Any) -> None:
    for step in steps:
        trainer.train_step(step)


def timed(work: Any) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def best(work: Any) -> float:
    return min(timed(work) for _turn in range(TURNS))


def main() -> None:
    parts = {part.__name__: part for part in (sentiment, scores, epoch, vocabulary, reading)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; by default all")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"there is no part {min(unknown)}")
    for name in options.parts or parts:
        parts[name](options.folder)


if __name__ == "__main__":
    main()
