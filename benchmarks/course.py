"""Attention, truncation and the language model over seeds: python -m benchmarks.course"""

import argparse
import time
from statistics import median

from gatelab import engine
from gatelab.engine.recurrent.by_length import score_by_length

LONG = {"length": 20, "hidden": 32, "steps": 3000}


def attention(seeds: int) -> None:
    print("| Reversing 20 digits with 32 units | Exact, by seed | Seeds at 97% or more |")
    print("|---|---|--:|")
    for has, count in (True, seeds), (False, 1):
        runs = (engine.train("reverse", attention=has, seed=s, **LONG) for s in range(count))
        scores = [score_by_length(run.learner, run.learner.network, 5000)[20] for run in runs]
        listed = ", ".join(f"{score:.1%}" for score in scores)
        print(f"| attention={has} | {listed} | {sum(s >= 0.97 for s in scores)} of {count} |")


def truncation(seeds: int) -> None:
    print("| LSTM on | Truncated to | Median score | Seeds that succeed |\n|---|--:|--:|--:|")
    for preset in "adding", "first-symbol":
        for truncate in None, 10, 5, 1:
            scores = [engine.train(preset, truncate=truncate, seed=s).score for s in range(seeds)]
            wins = sum(score >= engine.PRESETS[preset].goal for score in scores)
            print(f"| {preset} | {truncate or 'all'} | {median(scores):.1%} | {wins} of {seeds} |")


def language(seeds: int) -> None:
    print("| next-word, seed | Seconds | Perplexity | Bigram | Unigram |\n|--:|--:|--:|--:|--:|")
    for seed in range(min(seeds, 3)):
        began = time.perf_counter()
        run = engine.train("next-word", seed=seed)
        figures = time.perf_counter() - began, run.score, *run.baselines().values()
        print(f"| {seed} | {' | '.join(f'{figure:.1f}' for figure in figures)} |")


def main() -> None:
    parts = {part.__name__: part for part in (attention, truncation, language)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", default=list(parts), choices=list(parts))
    parser.add_argument("--seeds", type=int, default=10)
    options = parser.parse_args()
    for name in options.parts:
        parts[name](options.seeds)
        print(flush=True)


if __name__ == "__main__":
    main()
