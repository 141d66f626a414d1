"""How often the verdict is wrong: python -m benchmarks.verdicts [PART...]

`noise` trains 200 times on data that holds nothing to learn, `more_noise` on further kinds of it,
and `presets` trains each preset as it is shipped. Each part prints a Markdown table.
"""

import argparse
import string
from collections import Counter
from collections.abc import Callable, Iterable

import numpy as np
from numpy.random import Generator

from gatelab import engine
from gatelab.engine.data.source import Source
from gatelab.engine.verdict import format_score

SIZES = (20, 60, 200, 600, 2000)  # rows
OUTCOMES = ("learnt", "partial", "unsure", "chance", "memorised", "diverged")
Draw = Callable[[Generator, int], Iterable[object]]


def words(rng: Generator, rows: int) -> list[str]:
    """Lines of 8 words, each drawn by itself, some much more often than others."""
    shares = 1 / np.arange(1, 201)
    drawn = rng.choice(200, (rows, 8), p=shares / shares.sum())
    return [" ".join(f"w{word}" for word in line) for line in drawn]


def coin_flips(rng: Generator, rows: int, heads: float = 0.5) -> list[str]:
    return [f"{text}\t{'yes' if rng.random() < heads else 'no'}" for text in words(rng, rows)]


def letters(rng: Generator, rows: int) -> list[str]:
    """A line may end after any letter, so not even its length can be learnt."""
    alphabet = list(string.ascii_lowercase)
    return ["".join(rng.choice(alphabet, length)) for length in rng.geometric(1 / 8, rows)]


NOISE: dict[str, tuple[str, Draw]] = {
    "random walk": ("forecast", lambda rng, rows: 100 + rng.normal(size=rows).cumsum()),
    "white noise": ("forecast", lambda rng, rows: rng.normal(50, 5, rows)),
    "coin-flip labels": ("sentiment", coin_flips),
    "random words": ("word2vec", words),
}
MORE_NOISE: dict[str, tuple[str, Draw]] = {
    "skewed noise": ("forecast", lambda rng, rows: rng.lognormal(size=rows)),
    "walk with jumps": ("forecast", lambda rng, rows: rng.standard_t(3, rows).cumsum()),
    "unequal coin": ("sentiment", lambda rng, rows: coin_flips(rng, rows, 0.25)),
    "each row 5 times": ("sentiment", lambda rng, rows: coin_flips(rng, rows // 5 + 8) * 5),
    "random names": ("names", letters),
    "random letters": ("shakespeare", letters),
}


def noise_outcome(preset: str, draw: Draw, rows: int, seed: int) -> str:
    lines = draw(np.random.default_rng([rows, seed]), rows)
    return engine.train(preset, Source("noise.txt", "\n".join(map(str, lines)).encode())).outcome()


def count_outcomes(kinds: dict[str, tuple[str, Draw]], seeds: int) -> None:
    print("| Data | Preset | Runs | " + " | ".join(OUTCOMES) + " |\n|---|---|" + "--:|" * 7)
    for name, (preset, draw) in kinds.items():
        found = Counter(
            noise_outcome(preset, draw, n, seed) for n in SIZES for seed in range(seeds)
        )
        cells = (name, f"`{preset}`", found.total(), *(found[each] for each in OUTCOMES))
        print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def presets() -> None:
    print("| Preset | Score | Baseline | p | Outcome |\n|---|--:|--:|--:|---|")
    for name in engine.PRESETS:
        run = engine.train(name)
        scores = (format_score(run.task, score) for score in (run.score, run.task.baseline))
        p = max(each.p for each in run.history[-1].comparisons)
        print(f"| `{name}` | {' | '.join(scores)} | {p:.1g} | {run.outcome()} |", flush=True)


PARTS = {
    "noise": lambda: count_outcomes(NOISE, seeds=10),
    "more_noise": lambda: count_outcomes(MORE_NOISE, seeds=4),
    "presets": presets,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(PARTS), metavar="PART")
    for part in parser.parse_args().parts:
        PARTS[part]()
        print()
