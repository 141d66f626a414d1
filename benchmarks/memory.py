"""What the memory race must show, over 10 seeds: python -m benchmarks.memory"""

import statistics
import sys

from gatelab import engine

SEEDS = 10
# A preset, what is changed, and the fewest and most seeds that should succeed.
CLAIMS = [
    ("adding", {"cell": "lstm"}, 9, SEEDS),
    ("adding", {"cell": "gru"}, 9, SEEDS),
    ("adding", {"cell": "rnn"}, 0, 2),
    ("first-symbol", {"cell": "lstm", "forget_bias": "chrono"}, 9, SEEDS),
]
# No claim is made of these. They show what the chrono bias is up against.
FOR_COMPARISON = [
    ("first-symbol", {"cell": "lstm", "forget_bias": 1}),
    ("first-symbol", {"cell": "lstm", "forget_bias": 0}),
    ("first-symbol", {"cell": "gru", "forget_bias": "chrono"}),
    ("first-symbol", {"cell": "rnn"}),
]


def report(preset: str, changes: dict, wanted: str) -> int:
    """Prints a row of the table, and returns how many seeds succeeded."""
    runs = [engine.train(preset, seed=seed, **changes) for seed in range(SEEDS)]
    scores = [run.score for run in runs]
    succeeded = sum(score >= runs[0].preset.goal for score in scores)
    contestant = ", ".join(f"{name}={value}" for name, value in changes.items())
    print(
        f"| {preset} | {runs[0].settings.length} | {contestant} | {succeeded} of {SEEDS} "
        f"| {wanted} | {statistics.median(scores):.1%} | {min(scores):.1%} |",
        flush=True,
    )
    return succeeded


def main() -> int:
    print("| Preset | Length | Contestant | Succeeded | Wanted | Median | Lowest |")
    print("|---" * 7 + "|")
    held = [low <= report(*race, f"{low} to {high}") <= high for *race, low, high in CLAIMS]
    for race in FOR_COMPARISON:
        report(*race, "")
    return 0 if all(held) else 1


if __name__ == "__main__":
    sys.exit(main())
