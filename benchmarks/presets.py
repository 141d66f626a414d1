"""Whole runs beside PyTorch's, and how they scale: python -m benchmarks.presets

A whole run goes from settings to a trained model: making the data, training, scoring a sample
for each point of the curve, and scoring all the held-out rows at the end.
"""

import argparse
import multiprocessing
import time
import tracemalloc
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from statistics import geometric_mean
from typing import NamedTuple

from benchmarks.peer import Twin
from benchmarks.steps import libraries
from gatelab import engine
from gatelab.engine.networks.settings import RecurrentSettings

REPEAT_SECONDS = 3  # a preset that takes less is run again, and its best time counts
RACE = list(product(("gru", "lstm", "rnn"), range(5)))  # cells and seeds
CORES = 2
SMALL = {"length": 20, "batch": 32, "samples": 20_000, "steps": 500}


class Timing(NamedTuple):
    seconds: float
    training_seconds: float  # making batches and updating, alone
    score: float


def ours(preset: str, **changes) -> Timing:
    began = time.perf_counter()
    run = engine.train(preset, **changes)
    return Timing(time.perf_counter() - began, run.progress.seconds, run.score)


def theirs(preset: str, **changes) -> Timing:
    began = time.perf_counter()
    run = engine.start(preset, **changes)
    twin, (watched,) = Twin(run), run.learner._watched.values()
    for mark in run.marks[1:-1]:
        twin.train(mark - twin.step).evaluate(batch for _rows, batch in watched)
    score = twin.train().evaluate().score
    return Timing(time.perf_counter() - began, twin.seconds, score)


def presets(names: list[str], **changes) -> None:
    print("| Preset | gatelab, s | PyTorch, s | Times as fast | Training alone | Scores |")
    print("|---|--:|--:|--:|--:|--:|")
    ours("one-sample", steps=2)  # which loads the compiled code
    theirs("one-sample", steps=2)  # PyTorch imports much of itself at the first update
    ratios = []
    for name in names:
        pairs, until = [], time.perf_counter() + REPEAT_SECONDS
        while time.perf_counter() < until:
            pairs.append((ours(name, **changes), theirs(name, **changes)))
        our, their = (min(timings) for timings in zip(*pairs))
        ratios.append((their.seconds / our.seconds, their.training_seconds / our.training_seconds))
        print(
            f"| {name} | {our.seconds:.2f} | {their.seconds:.2f} | {ratios[-1][0]:.2f} "
            f"| {ratios[-1][1]:.2f} | {our.score:.3f}, {their.score:.3f} |",
            flush=True,
        )
    whole, training = (geometric_mean(column) for column in zip(*ratios))
    print(f"| geometric mean | | | {whole:.2f} | {training:.2f} | |\n")


def race() -> None:
    """The Memory race page's default. Starting the workers is left out, on both sides."""
    seconds = {}
    with ProcessPoolExecutor(CORES, multiprocessing.get_context("spawn"), _warm_up) as pool:
        list(pool.map(time.sleep, [2] * CORES))
        for side in (ours, theirs):
            began = time.perf_counter()
            for run in [pool.submit(side, "adding", cell=cell, seed=seed) for cell, seed in RACE]:
                run.result()
            seconds[side] = time.perf_counter() - began
    print(
        f"The race, {len(RACE)} runs on {CORES} cores: gatelab {seconds[ours]:.1f} s, "
        f"PyTorch {seconds[theirs]:.1f} s, {seconds[theirs] / seconds[ours]:.2f} times as fast.\n"
    )


def _warm_up() -> None:
    theirs("one-sample", steps=2)


def scaling() -> None:
    print("| adding, with ten times the | Seconds | Times | Peak MB | Times |")
    print("|---|--:|--:|--:|--:|")
    seconds, peak = _cost(SMALL)
    print(f"| (nothing) | {seconds:.2f} | | {peak:.1f} | |")
    for name, value in SMALL.items():
        longer, higher = _cost(SMALL | {name: 10 * value})
        print(
            f"| {name} | {longer:.2f} | {longer / seconds:.1f} "
            f"| {higher:.1f} | {higher / peak:.1f} |"
        )


def _cost(changes: dict) -> tuple[float, float]:
    seconds = min(ours("adding", **changes).seconds for _ in range(2))
    tracemalloc.start()  # which slows a run down, so that one is not timed
    engine.train("adding", **changes)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak / 1e6


def main() -> None:
    recurrent = [p.name for p in engine.PRESETS.values() if issubclass(p.kind, RecurrentSettings)]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--presets", nargs="+", default=recurrent, choices=recurrent)
    parts = {
        "presets": lambda: presets(options.presets),
        "attention": lambda: presets(["numbers", "dates", "reverse"], attention=True),
        "race": race,
        "scaling": scaling,
    }
    parser.add_argument("--parts", nargs="+", default=list(parts), choices=list(parts))
    options = parser.parse_args()
    print(libraries(), end="\n\n")
    for part in options.parts:
        parts[part]()


if __name__ == "__main__":
    main()
