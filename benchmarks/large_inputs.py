"""Each command on an input, and on one ten times its size: python -m benchmarks.large_inputs

The inputs are generated, and the settings are the defaults. Name some cases to run only those.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil

from benchmarks.app import GATELAB

LETTERS = np.array(list("abcdefghijklmnopqrstuvwxyz"))


def words(count: int) -> list[str]:
    """Of 30,000 made-up words, a few are common and most are rare, as in a language."""
    rng = np.random.default_rng(0)
    known = np.array(["".join(rng.choice(LETTERS, rng.integers(2, 9))) for _ in range(30_000)])
    weights = 1 / np.arange(1, len(known) + 1)
    return rng.choice(known, count, p=weights / weights.sum()).tolist()


def sentences(count: int) -> list[str]:
    drawn = words(15 * count)
    return [" ".join(drawn[k : k + 15]) + "." for k in range(0, len(drawn), 15)]


def reviews(count: int) -> list[str]:
    rows = (f"{('bad', 'good')[k % 2]} {text},{k % 2}" for k, text in enumerate(sentences(count)))
    return ["text,label", *rows]


def series(count: int) -> list[str]:
    hours = np.datetime64("2000-01-01T00:00") + 60 * np.arange(count)
    values = np.sin(np.arange(count) / 4) + np.random.default_rng(0).normal(0, 0.2, count)
    return ["time,value", *(f"{hour},{value:.3f}" for hour, value in zip(hours, values))]


def pairs(count: int) -> list[str]:
    numbers = np.random.default_rng(0).choice(10**7, count, replace=False)
    return [f"{number}\t{number:,}" for number in numbers.tolist()]


def fruit(count: int) -> list[str]:
    return np.random.default_rng(0).choice(["I", "like", "apples", "durian"], count).tolist()


def vectors(count: int) -> list[str]:
    rows = np.random.default_rng(0).normal(size=(1000, 100))
    written = [" ".join(f"{value:.5f}" for value in row) for row in rows]
    return [f"word{k} {written[k % 1000]}" for k in range(count)]


class Case(NamedTuple):
    make: Callable[[int], list[str]]  # the lines of FILE
    count: int
    unit: str
    commands: list[str]


TRAIN = "train {} --data FILE --out RUN"
CASES = {
    "sentiment": Case(reviews, 20_000, "rows", [TRAIN.format("sentiment")]),
    "forecast": Case(series, 20_000, "rows", [TRAIN.format("forecast"), "forecast RUN"]),
    "names": Case(words, 20_000, "names", [TRAIN.format("names")]),
    "shakespeare": Case(sentences, 10_000, "lines", [TRAIN.format("shakespeare")]),
    "next-word": Case(sentences, 10_000, "lines", [TRAIN.format("next-word")]),
    "pairs": Case(pairs, 10_000, "pairs", [TRAIN.format("pairs")]),
    "word2vec": Case(
        sentences,
        60_000,
        "lines",
        [TRAIN.format("word2vec"), "export RUN --format word2vec --out OUT"],
    ),
    "import": Case(vectors, 40_000, "words", ["import FILE --out RUN"]),
    "inspect": Case(
        fruit, 100, "words", ["train durian --out RUN", "inspect RUN --input TEXT --json"]
    ),
    "sweep": Case(words, 6, "seeds", ["sweep durian --seeds COUNT --out OUT"]),
}


def cost(arguments: list[str]) -> tuple[float, float]:
    """Seconds, and the peak megabytes of the command and its children."""
    began, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile() as printed:
        process = psutil.Popen([*GATELAB, *arguments], stdout=subprocess.DEVNULL, stderr=printed)
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(one.memory_info().rss for one in family))
            time.sleep(0.05)
        printed.seek(0)
        assert process.returncode == 0, printed.read().decode()
    return time.perf_counter() - began, peak / 1e6


def costs(case: Case, count: int) -> list[tuple[float, float]]:
    with tempfile.TemporaryDirectory() as folder:
        names = {"FILE": "input.txt", "RUN": "run", "OUT": "output.csv"}
        given = {word: str(Path(folder) / name) for word, name in names.items()}
        lines = case.make(count)
        Path(given["FILE"]).write_text("\n".join(lines), encoding="utf-8")
        given |= {"TEXT": " ".join(lines), "COUNT": str(count)}
        return [cost([given.get(word, word) for word in line.split()]) for line in case.commands]


def main() -> None:
    print("| Command | Input | Seconds | Ten times the input | Peak MB | Ten times the input |")
    print("|---|--:|--:|--:|--:|--:|")
    for case in (CASES[name] for name in sys.argv[1:] or CASES):
        usual, large = costs(case, case.count), costs(case, 10 * case.count)
        for line, (seconds, peak), (longer, higher) in zip(case.commands, usual, large):
            print(
                f"| `{line.partition(' --')[0]}` | {case.count:,} {case.unit} "
                f"| {seconds:.1f} | {longer:.1f} | {peak:,.0f} | {higher:,.0f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
