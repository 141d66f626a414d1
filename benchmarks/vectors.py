"""Loading pretrained vectors beside gensim, and counting beside word2vec, as Markdown tables.

    python -m benchmarks.vectors BENCH_FOLDER [loading|counting] [--seeds N]

The folder holds men.txt and analogies.txt. Times are CPU seconds on one thread. The file to load
is generated: 400,000 words of 100 dimensions, with 5 decimals in its text form as GloVe has.
"""

import argparse
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from statistics import mean, median
from time import process_time
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.word2vec import Result, analogies, men, peak_megabytes, table
from gatelab import engine

WORDS, DIM, BLOCK = 400_000, 100, 10_000


def timed(call: Callable[[], Any]) -> tuple[float, Any]:
    start = process_time()
    result = call()
    return process_time() - start, result


def write_vectors(path: Path, binary: bool) -> None:
    """One block of random rows is repeated under new words, which is no easier to read."""
    block = np.random.default_rng(0).normal(0, 0.4, (BLOCK, DIM)).astype("<f4")
    line = " ".join(["%.5f"] * DIM)
    rows = [row.tobytes() if binary else (line % tuple(row)).encode() for row in block]
    with path.open("wb") as file:
        file.write(b"%d %d\n" % (WORDS, DIM))
        file.writelines(b"word%d %b\n" % (k, rows[k % BLOCK]) for k in range(WORDS))


def loading(path: Path) -> None:
    from gensim.models import KeyedVectors

    threadpool_limits(1)
    rows = []
    for form, binary in ("text", False), ("binary", True):
        write_vectors(path, binary)
        ours, vectors = timed(partial(engine.load_vectors, path))
        theirs, peer = timed(partial(KeyedVectors.load_word2vec_format, path, binary=binary))
        assert vectors.words == peer.index_to_key and np.array_equal(vectors.inputs, peer.vectors)
        size = f"{path.stat().st_size / 1e6:.0f}"
        rows.append([form, size, f"{ours:.2f}", f"{theirs:.2f}", f"{theirs / ours:.1f}x"])
    table(f"Loading {WORDS:,} words", ["File", "MB", "Seconds", "gensim", "Times as fast"], rows)
    first, *later = (1000 * timed(partial(vectors.most_similar, f"word{k}"))[0] for k in range(8))
    took = {"Neighbours, the first time": first, "Neighbours, after that": median(later)}
    rows = [[name, f"{ms:.0f} ms", "at most 100 ms"] for name, ms in took.items()]
    table("Queries", ["What", "Measured", "Target"], rows)


def trained(settings: dict[str, Any]) -> tuple[Result, float, float]:
    """With its held-out loss and its peak megabytes, in a process that does nothing else."""
    engine.train("word2vec-toy", model=settings["model"], epochs=1)  # loads the libraries
    threadpool_limits(1)
    seconds, run = timed(partial(engine.train, "word2vec", **settings))
    return Result(0, seconds, run.task.words, run.vectors.inputs), run.score, peak_megabytes()


def counting(bench: Path, seeds: int) -> None:
    rows = []
    for model, dim in ("counts", 50), ("skipgram", 50), ("counts", 100), ("skipgram", 100):
        settings = [{"model": model, "dim": dim, "seed": seed} for seed in range(seeds)]
        with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
            results, losses, megabytes = zip(*pool.map(trained, settings))
        costs = f"{median(result.seconds for result in results):.1f}", f"{max(megabytes):.0f}"
        similar, right = (mean(test(one, bench) for one in results) for test in (men, analogies))
        scores = f"{similar:.3f}", f"{right:.1f}%", f"{mean(losses):.3f}"
        rows.append([model, str(dim), *costs, *scores])
    header = ["Model", "Dimensions", "Seconds", "Peak MB", "MEN", "Analogies", "Held-out loss"]
    table(f"All the shipped texts, from reading to vectors, {seeds} seeds", header, rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("bench", type=Path)
    parser.add_argument("part", nargs="?", choices=["loading", "counting"])
    parser.add_argument("--seeds", type=int, default=1)
    arguments = parser.parse_args()
    if arguments.part != "counting":
        with tempfile.TemporaryDirectory() as scratch:
            loading(Path(scratch, "vectors"))
    if arguments.part != "loading":
        counting(arguments.bench, arguments.seeds)


if __name__ == "__main__":
    main()
