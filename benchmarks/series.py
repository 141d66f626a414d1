"""Forecasts against simpler methods: python -m benchmarks.series FOLDER [--seeds N]

FOLDER holds series as CSV files, or a folder "series" that does. Each is trained with the preset's
defaults. The autoregression is fitted here, apart from the engine's own.
"""

import argparse
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from benchmarks.real_data import header, row
from gatelab import engine
from gatelab.engine.data.source import Source
from gatelab.engine.messages import format_number
from gatelab.engine.tasks.outlook import BAND

ORDER = 14
HORIZON = 12
SAMPLES = 40  # generated series of each kind


def autoregression_error(values: np.ndarray, held_out: np.ndarray) -> float:
    terms = np.column_stack([sliding_window_view(values[:-1], ORDER), np.ones(len(values) - ORDER)])
    trained = held_out[0] - ORDER
    weights = np.linalg.lstsq(terms[:trained], values[ORDER:][:trained], rcond=None)[0]
    return float(np.abs(terms[held_out - ORDER] @ weights - values[held_out]).mean())


def errors(folder: Path, seeds: int) -> None:
    header("Series", "Values", "Error", "Times the autoregression's", "Times the last value's")
    by_series = []
    for path in sorted(folder.glob("*.csv")):
        runs = [engine.train("forecast", path, seed=seed) for seed in range(seeds)]
        task, scores = runs[0].learner.task, np.array([run.score for run in runs])
        ratios = scores / [[autoregression_error(task.table[:, 0], task.places)], [task.baseline]]
        by_series.append(ratios)
        means = (f"{ratio:.2f}" for ratio in ratios.mean(axis=1))
        row(path.stem, len(task.values), format_number(scores.mean()), *means)
    linear, last = np.stack(by_series, axis=1)
    geometric = np.exp(np.log(linear).mean(axis=0))
    header("Over all the series", "Seed 0", "Measured", "Target")
    for name, figures, target in (
        ("Times the autoregression's, geometric mean; worst seed", geometric, 1.1),
        ("Times the last value's, worst series; worst seed", last.max(axis=0), 1.25),
    ):
        row(name, f"{figures[0]:.2f}", f"{figures.max():.2f}", f"at most {target}")


def band() -> None:
    """How many of the values that really came next lie inside the band."""
    header(f"Inside the {BAND:.0%} band", "1 ahead", f"1 to {HORIZON} ahead")
    time, rng = np.arange(150 + HORIZON), np.random.default_rng(1)
    kinds = {
        "Random walk": np.cumsum,
        "White noise": np.array,
        "Growing season": lambda noise: np.exp(time / 80) * (20 + time % 12 + noise),
    }
    for name, shape in kinds.items():
        inside = []
        for _sample in range(SAMPLES):
            past, future = np.split(shape(rng.normal(size=len(time))), [-HORIZON])
            file = Source("series.txt", "\n".join(f"{value:.4f}" for value in past).encode())
            outlook = engine.train("forecast", file).forecast(HORIZON)
            inside.append((outlook.low <= future) & (future <= outlook.high))
        row(name, f"{np.mean(inside, axis=0)[0]:.0%}", f"{np.mean(inside):.0%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seeds", type=int, default=5)
    options = parser.parse_args()
    inner = options.folder / "series"
    errors(inner if inner.is_dir() else options.folder, options.seeds)
    band()


if __name__ == "__main__":
    main()
