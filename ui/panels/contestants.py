"""Who runs in the memory race: their settings, their names and their seeds' records."""

from typing import Any, NamedTuple

import numpy as np

from gatelab.engine.cells import CELLS
from gatelab.engine.cells.description import Description
from gatelab.engine.learning import Array
from gatelab.engine.messages import GatelabError, _
from gatelab.engine.run import Record, Run
from gatelab.ui.charts.style import BLUE, GREEN, RED
from gatelab.ui.choice import Choice
from gatelab.ui.differences import described, differences, title_of
from gatelab.ui.link import GROUPS
from gatelab.ui.live.scene import Scene

LINE_UP = dict(zip(GROUPS, CELLS))
COLOURS = (RED, GREEN, BLUE)
SEEDS = 5
DISTANCES = (5, 10, 20, 40, 80)  # one more seed runs at each, up to twice the race's own
SHARED = ("length", "samples", "seed")  # so that all see the same data


def plan(choice: Choice) -> tuple[list[Any], list[Any]]:
    """The settings of the race's runs, and of those that fill in score against distance."""
    entered = [choice.settings(group, cell=cell) for group, cell in LINE_UP.items()]
    if differing := [name for name in differences(entered) if name in SHARED]:
        raise GatelabError(
            _(
                "The contestants share their data, so set “{name}” for all.",
                name=title_of(entered[0], differing[0]),
            )
        )
    length, first = entered[0].length, entered[0].seed
    seeds = [(first + k) % 2**32 for k in range(SEEDS)]
    others = sorted(distances(length) - {length})
    return (
        [settings.changed({"seed": seed}) for settings in entered for seed in seeds],
        [settings.changed({"length": distance}) for distance in others for settings in entered],
    )


def distances(length: int) -> set[int]:
    return {length, *(distance for distance in DISTANCES if distance <= 2 * length)}


class Contestant(NamedTuple):
    name: str
    colour: str
    runs: list[Run]  # one for each seed
    steps: list[int]  # of the records up to the viewer's place
    records: list[list[Record]]  # seeds x steps; a run that diverged stays at its last

    def values(self, name: str) -> Array:
        return np.array([[getattr(r, name) or 0 for r in seed] for seed in self.records])

    @property
    def cell(self) -> Description:
        return self.runs[0].learner.network.cell.about

    @property
    def scores(self) -> list[float]:
        return [seed[-1].score for seed in self.records]

    @property
    def successes(self) -> int:
        return sum(score >= goal_of(self.runs[0]) for score in self.scores)

    @property
    def diverged(self) -> int:
        now = zip(self.runs, self.records)
        return sum(run.status == "diverged" and run.history[-1] is seed[-1] for run, seed in now)


def goal_of(run: Run) -> float:
    assert run.preset.goal
    return run.preset.goal


def contestants(scene: Scene) -> list[Contestant]:
    teams = [scene.runs[k : k + SEEDS] for k in range(0, len(scene.runs), SEEDS)]
    found = []
    for name, colour, runs in zip(_names([runs[0].settings for runs in teams]), COLOURS, teams):
        steps = runs[0].marks[: scene.place + 1]
        histories = [scene.history_of(run) for run in runs]
        records = [past + past[-1:] * (len(steps) - len(past)) for past in histories]
        found.append(Contestant(name, colour, runs, steps, records))
    return found


def _names(entered: list[Any]) -> list[str]:
    """Each one's cell, and whatever else sets it apart."""
    differing = [name for name in differences(entered) if name != "cell"]
    first = ["cell"] if hasattr(entered[0], "cell") else []  # word vectors have none
    names = [described(settings, [*first, *differing]) for settings in entered]
    return [f"{name} #{k}" if names.count(name) > 1 else name for k, name in enumerate(names, 1)]
