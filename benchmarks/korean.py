"""The Korean sentiment preset on real reviews: python -m benchmarks.korean FOLDER

FOLDER holds nsmc.test.tsv. The models train on the shipped reviews alone.
"""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.real_data import header, row
from gatelab import engine
from gatelab.engine.data.source import Source
from gatelab.engine.data.texts import Texts, read_labelled
from gatelab.engine.tasks.classification import REVIEWS
from gatelab.engine.tasks.examples import Examples, Sequences

SEEDS = 5


def accuracy(run: engine.Run, reviews: Texts) -> float:
    """Of the very model that the preset trains, without its own held-out fifth."""
    task, names = run.learner.task, REVIEWS["ko"].labels
    y = np.array([task.labels.index(names[label]) for label in reviews.answers])
    examples = Examples(Sequences.of([task.read(text) for text in reviews.texts]), y)
    network = run.learner.network_at()
    chunks = np.array_split(np.arange(len(y)), 50)
    answers = [network.forward(examples.batch(rows)).outputs.argmax(axis=0) for rows in chunks]
    return float(np.mean(np.concatenate(answers) == y))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    reviews = read_labelled(Source.read(parser.parse_args().folder / "nsmc.test.tsv"))
    header("Seed", "Its own held-out reviews", "NSMC's test reviews")
    for seed in range(SEEDS):
        run = engine.train("sentiment", language="ko", seed=seed)
        row(seed, f"{run.score:.1%}", f"{accuracy(run, reviews):.1%}")


if __name__ == "__main__":
    main()
