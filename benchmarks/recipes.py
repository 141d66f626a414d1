"""Does each demonstration show what it promises, over many seeds? Prints a Markdown table.

    python -m benchmarks.recipes [--seeds 10] [--only durian reverse]

Exits with 1 where a target is missed. The slow presets get half as many seeds.
"""

import argparse
import sys
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from gatelab import engine
from gatelab.engine.recurrent.by_length import score_by_length
from gatelab.engine.tasks.fruit import BECAUSE, FILLER

LANGUAGES = ("en", "ko")


class Line(NamedTuple):
    setup: str
    measure: str
    values: list[float]  # one for each seed
    target: str = ""
    met: bool | None = None

    def __str__(self) -> str:
        spread = f"{np.median(self.values):.3f} | {min(self.values):.3f} | {max(self.values):.3f}"
        verdict = {None: "", True: "yes", False: "NO"}[self.met]
        cells = (self.setup, self.measure, len(self.values), spread, self.target, verdict)
        return f"| {' | '.join(map(str, cells))} |"


class Trained:
    """One set-up, trained with each seed."""

    def __init__(self, preset: str, seeds: int, **changes: Any) -> None:
        self.name = " ".join([f"`{preset}`", *(f"{k}={v}" for k, v in changes.items())])
        self.runs = [engine.train(preset, seed=seed, **changes) for seed in range(seeds)]
        self.task, self.scores = self.runs[0].task, [run.score for run in self.runs]

    def score(self, target: str = "", met: bool | None = None) -> Line:
        return Line(self.name, self.task.score_name, self.scores, target, met)

    def goal(self) -> Line:
        goal = self.runs[0].preset.goal
        return self.score(f"none under {goal}", min(self.scores) >= goal)

    def mostly(self, measure: str, values: Any, target: str, passed: Any) -> Line:
        """A target that 8 seeds in 10 must meet."""
        count = f"{target} in 8 of 10: {sum(passed)} of {len(passed)}"
        return Line(self.name, measure, list(values), count, bool(np.mean(passed) >= 0.8))


def sum_threshold(seeds: int) -> Iterator[Line]:
    full, one = Trained("sum-threshold", seeds), Trained("one-sample", seeds)
    met = bool(np.median(full.scores) >= 0.99 and min(full.scores) >= 0.98)
    yield full.score("median 0.99, none under 0.98", met)
    yield one.score("stays at chance: under 0.55", max(one.scores) < 0.55)
    yield Line(one.name, "training loss", [run.history[-1].loss for run in one.runs])


def story(run: engine.Run) -> dict[str, float]:
    """The gates on the preset's example, at its key word and on its fillers."""
    text = run.task.example()
    reading = run.inspect(text)
    gates, step = reading.layers[0], run.task.key_step(reading.x)
    fillers = (reading.x >= FILLER) & (reading.x != BECAUSE)
    forced = run.inspect(text, [f"f=1@{step + 1}", f"i=0@{step + 1}"])
    return {
        **{gate: getattr(gates, gate)[step, 0] for gate in "fio"},
        "f on fillers": gates.f[fillers].min(),
        "o on fillers": gates.o[fillers].max(),
        "free": reading.output["durian"],
        "forced": forced.output["durian"],
    }


def stories(trained: Trained) -> dict[str, np.ndarray]:
    told = [story(run) for run in trained.runs]
    return {name: np.array([one[name] for one in told]) for name in told[0]}


def durian(seeds: int) -> Iterator[Line]:
    for language in LANGUAGES:
        trained = Trained("durian", seeds, language=language)
        s = stories(trained)
        whole = (s["f"] < 0.3) & (s["f on fillers"] > 0.8) & (s["free"] > 0.5) & (s["forced"] < 0.5)
        yield trained.goal()
        yield Line(trained.name, "f at the new fruit", list(s["f"]))
        yield Line(trained.name, "i at the new fruit", list(s["i"]))
        yield Line(trained.name, "lowest f on fillers", list(s["f on fillers"]))
        target = "f under 0.3 there, over 0.8 on fillers, and the answer flips,"
        yield trained.mostly("P(durian) with f=1 and i=0 there", s["forced"], target, whole)


def because(seeds: int) -> Iterator[Line]:
    for language in LANGUAGES:
        trained = Trained("because", seeds, language=language)
        s = stories(trained)
        yield trained.goal()
        yield Line(trained.name, "highest o on fillers", list(s["o on fillers"]))
        picture = (s["o"] > 0.8) & (s["o on fillers"] < 0.2)
        yield trained.mostly(
            "o at “because”", s["o"], "over 0.8, and under 0.2 on fillers,", picture
        )


def counter(seeds: int) -> Iterator[Line]:
    trained, fits = Trained("counter", seeds), []
    for run in trained.runs:
        batch = run.task.held_out.batch(np.arange(500))
        belt = run.learner.network.forward(batch).unrolled.traces[0][0].c
        fits.append(abs(np.corrcoef(belt.ravel(), run.task.signal(batch.x).ravel())[0, 1]))
    yield trained.goal()
    yield trained.mostly("correlation of c and the count", fits, "over 0.95", np.array(fits) > 0.95)


def word_sense(seeds: int) -> Iterator[Line]:
    for language in LANGUAGES:
        yield Trained("word-sense", seeds, language=language).goal()
        one_way = Trained("word-sense", seeds, language=language, bidirectional=False)
        excess = max(run.score - run.task.baseline for run in one_way.runs)
        yield one_way.score("at most 0.03 over the commonest sense", excess <= 0.03)


def depth(seeds: int) -> Iterator[Line]:
    yield Trained("depth", seeds).goal()
    yield Trained("depth", seeds, layers=1, hidden=10).score()


def reverse(seeds: int) -> Iterator[Line]:
    trained = Trained("reverse", max(seeds // 2, 1))
    scores = [score_by_length(run.learner, run.learner.network, 5000) for run in trained.runs]
    for length in (3, 6, 9):
        yield Line(trained.name, f"exact at length {length}", [s[length] for s in scores])
    longest, falls = [s[12] for s in scores], [s[3] - s[12] > 0.3 for s in scores]
    yield trained.mostly("exact at length 12", longest, "0.3 below length 3", falls)


def goals(preset: str, seeds: int) -> Iterator[Line]:
    if not engine.PRESETS[preset].uses("language"):
        yield Trained(preset, seeds).goal()
        return
    for language in LANGUAGES:
        yield Trained(preset, seeds, language=language).goal()


RECIPES = {
    "sum-threshold": sum_threshold,
    "durian": durian,
    "because": because,
    "counter": counter,
    "digit-caption": lambda seeds: goals("digit-caption", seeds),
    "melody": lambda seeds: goals("melody", seeds),
    "entailment": lambda seeds: goals("entailment", max(seeds // 2, 1)),
    "word-sense": word_sense,
    "depth": depth,
    "numbers": lambda seeds: goals("numbers", seeds),
    "dates": lambda seeds: goals("dates", max(seeds // 2, 1)),
    "reverse": reverse,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--only", nargs="+", choices=RECIPES, default=list(RECIPES))
    arguments = parser.parse_args()
    print("| Set-up | Measure | Seeds | Median | Lowest | Highest | Target | Met |")
    print("|---" * 8 + "|")
    missed = False
    for name in arguments.only:
        for line in RECIPES[name](arguments.seeds):
            print(line, flush=True)
            missed |= line.met is False
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
