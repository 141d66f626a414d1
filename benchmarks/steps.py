"""One training step beside PyTorch's and JAX's, one thread each: python -m benchmarks.steps

A step is forward, backward, clipping and Adam on a ready batch, for a many-to-one model.
They take turns, and the best time of each counts. Compiling is left out, on every side.
"""

import argparse
import math
import os
import time
from collections.abc import Callable
from itertools import product
from statistics import geometric_mean
from typing import NamedTuple

import jax
import numpy as np
import torch
from threadpoolctl import threadpool_info

from benchmarks import peer_jax
from benchmarks.peer import Twin
from gatelab.engine import Run, find_preset
from gatelab.engine.networks.settings import RecurrentSettings
from gatelab.engine.tasks.examples import Examples, Sequences
from gatelab.engine.tasks.sum_threshold import SumThreshold
from gatelab.engine.threads import one_thread

TURNS = 10


class Case(NamedTuple):
    B: int
    T: int
    D: int
    H: int
    kind: str = ""


CASES = [
    Case(32, 5, 3, 4),
    Case(32, 20, 3, 16),
    Case(32, 50, 8, 32),
    Case(32, 200, 8, 32),
    Case(64, 100, 32, 64),
    Case(64, 100, 64, 128),
    Case(32, 20, 3, 16, "stacked"),
    Case(32, 20, 3, 16, "bidirectional"),
    Case(32, 20, 3, 16, "padded"),
    Case(32, 50, 8, 32, "stacked, bidirectional, padded"),
]


def run_of(cell: str, case: Case) -> Run:
    """A run whose data is one batch of random numbers, with random labels."""
    rng = np.random.default_rng(0)
    lengths = np.linspace(case.T // 2, case.T, case.B).astype(int)
    x = Sequences.of(
        rng.random((case.B, case.T, case.D)),
        rng.permutation(lengths) if "padded" in case.kind else None,
    )
    task = SumThreshold(Examples(x, rng.integers(2, size=case.B)), None, 0.5, (), ("a", "b"))
    settings = RecurrentSettings(
        cell=cell,
        hidden=case.H,
        batch=case.B,
        layers=2 if "stacked" in case.kind else 1,
        bidirectional="bidirectional" in case.kind,
        lr=1e-5,  # the batch is never memorised, so the gradients keep their usual size
        decay=False,
    )
    return Run(find_preset("sum-threshold"), settings, task)


def best_times(steps: list[Callable[[], object]], seconds: float) -> list[float]:
    best = [math.inf] * len(steps)
    for _turn in range(TURNS):
        for k, step in enumerate(steps):
            turn_ends = time.perf_counter() + seconds / TURNS / len(steps)
            while (began := time.perf_counter()) < turn_ends:
                step()
                best[k] = min(best[k], time.perf_counter() - began)
    return best


def measure(cell: str, case: Case, seconds: float) -> list[float]:
    run = run_of(cell, case)
    run.learner.compile()
    batch, twin = run.task.train.batch(np.arange(case.B)), Twin(run)
    steps = [
        lambda: run.learner.train_on(batch, 1),
        lambda: twin.train_on(batch, 1),
        peer_jax.stepper(run, batch),
    ]
    with one_thread():
        return best_times(steps, seconds)


def libraries() -> str:
    blas = next(found for found in threadpool_info() if found["user_api"] == "blas")
    return (
        f"NumPy {np.__version__} on {blas['internal_api']} {blas['version']} "
        f"({blas.get('architecture', 'default')} kernel); PyTorch {torch.__version__}; "
        f"JAX {jax.__version__}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=3, help="for each row")
    parser.add_argument("--cells", nargs="+", default=["rnn", "gru", "lstm"])
    options = parser.parse_args()
    if hasattr(os, "sched_setaffinity"):  # JAX has no setting that holds it to one thread
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    print(libraries(), end="\n\n")
    print("| Cell | Batch, T, D, H | gatelab, µs | Times as fast | Times JAX |")
    print("|---|---|--:|--:|--:|")
    ratios: dict[str, list[tuple[float, float]]] = {cell: [] for cell in options.cells}
    for cell, case in product(options.cells, CASES):
        ours, pytorch, of_jax = measure(cell, case, options.seconds)
        ratios[cell].append((pytorch / ours, of_jax / ours))
        shape = ", ".join(str(part) for part in case if part)
        print(
            f"| {cell.upper()} | {shape} | {ours * 1e6:,.0f} | {pytorch / ours:.2f} "
            f"| {of_jax / ours:.2f} |",
            flush=True,
        )
    ratios["all"] = [pair for pairs in ratios.values() for pair in pairs]
    for cell, pairs in ratios.items():
        pytorch, of_jax = map(geometric_mean, zip(*pairs))
        print(f"| {cell.upper()} | geometric mean | | {pytorch:.2f} | {of_jax:.2f} |")


if __name__ == "__main__":
    main()
