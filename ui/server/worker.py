"""What a worker does: train a run for one short turn.

Every turn ends with a checkpoint, so any worker can take the next one, also after a crash.
"""

from typing import NamedTuple

from gatelab.engine.cells import CELLS, USUAL_CELL
from gatelab.engine.learning import Array
from gatelab.engine.run import Record, Run
from gatelab.ui.recipes import Checkpoint, Recipe
from gatelab.ui.storage import Stored

TURN_SECONDS = 0.03
LONGEST_TURN_SECONDS = 2.0
BYTES_A_SECOND = 1e8  # a larger state gets a longer turn, so that storing it is a small part of it


class Order(NamedTuple):
    job: int
    recipe: Recipe
    until: int  # the step to stop at
    state: Stored  # where the checkpoint goes
    bytes: int  # that the run takes while it trains


class Turn(NamedTuple):
    records: list[Record]
    snapshots: list[Array]
    checkpoint: Checkpoint
    compiler_failed: bool


_kept: dict[int, tuple[Run, int]] = {}  # by job, the latest last, each with its bytes


def warm_up() -> None:
    """Compile the usual cell, or load it from the cache, before anyone presses Train."""
    CELLS[USUAL_CELL](1, 1).compile()


def begin(recipe: Recipe, state: Stored) -> Turn:
    """Record step 0."""
    return _report(recipe.blank_run(begin=True), state)


def take_turn(order: Order, room: float) -> Turn:
    """Runs stay here between their turns while they fit in `room` bytes."""
    recipe, (run, _bytes) = order.recipe, _kept.pop(order.job, (None, 0))
    while _kept and order.bytes + sum(size for _run, size in _kept.values()) > room:
        del _kept[next(iter(_kept))]
    if recipe.checkpoint is None:
        return begin(recipe, order.state)
    if run is None or run.progress != recipe.checkpoint.progress:
        recipe.checkpoint.restore(run := run or recipe.blank_run())
    seconds = min(
        max(TURN_SECONDS, run.learner.state.nbytes / BYTES_A_SECOND), LONGEST_TURN_SECONDS
    )
    if not run.advance(order.until - run.step, seconds).ended:
        _kept[order.job] = run, order.bytes
    return _report(run, order.state)


def forget() -> None:
    _kept.clear()


def _report(run: Run, state: Stored) -> Turn:
    turn = Turn(run.history, run.snapshots, Checkpoint.of(run, state), run.learner.compiler_failed)
    run.history, run.snapshots = [], []  # the server keeps them
    return turn
