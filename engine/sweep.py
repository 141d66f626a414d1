"""A sweep: a grid of settings over several seeds, trained on any `concurrent.futures.Executor`."""

import math
import multiprocessing
import os
import signal
import threading
from collections.abc import Collection, Iterator, Mapping, Sequence
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from itertools import product
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple

from .data.source import Source
from .messages import GatelabError, _
from .presets import find_preset
from .run import Run

MAX_RUNS = 10_000
CONNECT_SECONDS = 10
RESULTS = (
    "status",  # finished, diverged or failed
    "score",
    "score_name",
    "baseline",
    "loss",
    "steps_done",
    "parameters",
    "train_seconds",
    "reason",
)
Row = dict[str, Any]


class Trial(NamedTuple):
    number: int
    preset: str
    settings: dict[str, Any]  # all of them; as they were typed where they cannot be used


def plan(
    preset: str, fixed: Mapping[str, Any], grid: Mapping[str, Sequence[Any]], seeds: int
) -> list[Trial]:
    """Every combination, with seeds counting up from the fixed one.

    A value that cannot be used fails its own runs only, unless that would leave none.
    """
    chosen = find_preset(preset)
    usual = chosen.settings(**fixed).model_dump()
    _check(fixed, grid, seeds)
    points, refusals = [], []
    for values in product(*grid.values()):
        point = usual | dict(zip(grid, values))
        try:
            points.append(chosen.settings(**point).model_dump())
        except GatelabError as refusal:
            points.append(point)
            refusals.append(refusal)
    if len(refusals) == len(points):
        raise refusals[0]
    return [
        Trial(number, preset, point | {"seed": point["seed"] + k})
        for number, (point, k) in enumerate(product(points, range(seeds)), 1)
    ]


def attempt(trial: Trial, data: Source | None = None) -> Row:
    """Train one run, and return its row."""
    preset = find_preset(trial.preset)
    settings = preset.settings(**trial.settings)
    run = Run(preset, settings, preset.make_task(settings, data)).advance()
    results = run.results() | {"steps_done": run.step, "reason": ""}
    if run.status == "diverged":
        results["reason"] = _(
            "The loss blew up at update {step:,}. Lower the learning rate.", step=run.step
        )
    return _row(trial, results)


def sweep(trials: Sequence[Trial], executor: Executor, data: Source | None = None) -> Iterator[Row]:
    """A row for each trial, in the order in which they end."""
    futures = {executor.submit(attempt, trial, data): trial for trial in trials}
    for future in _as_they_end(futures):
        try:
            row = future.result()
        except Exception as error:  # refused settings, a lack of memory, or a worker that died
            reason = str(error) if isinstance(error, GatelabError) else repr(error)
            row = _row(futures[future], {"status": "failed", "reason": reason})
        yield row


def columns(trial: Trial) -> list[str]:
    return list(_row(trial, {}))


@contextmanager
def local_cores(most: int) -> Iterator[Executor]:
    """A worker on each core. Leaving stops them at once, also in the middle of a run."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    workers = min(most, cores or 1, 61)  # Windows allows no more than 61
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _follow_parent) as pool:
        try:
            yield pool
        finally:
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()


@contextmanager
def cluster(address: str) -> Iterator[Executor]:
    """The workers of a Dask scheduler. Each needs gatelab installed."""
    try:
        from distributed import Client
    except ImportError:
        raise GatelabError(
            _("A scheduler needs Dask. Install it with: pip install dask distributed")
        ) from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, OverflowError):
        raise GatelabError(
            _(
                "No Dask scheduler answers at {address}. Check that it is running there.",
                address=address,
            )
        ) from None
    with client:
        if not client.nthreads():
            raise GatelabError(_("The scheduler has no workers. Start some with: dask worker"))
        yield client.get_executor(pure=False)


def _check(fixed: Mapping[str, Any], grid: Mapping[str, Sequence[Any]], seeds: int) -> None:
    if "seed" in grid:
        raise GatelabError(_("Leave seed out of the grid, and give the number of seeds instead."))
    for name, values in grid.items():
        if name in fixed or not values or len(set(values)) < len(values):
            raise GatelabError(
                _("Give {name} in one place, with each of its values once.", name=name)
            )
    runs = seeds * math.prod(len(values) for values in grid.values())
    if not 1 <= runs <= MAX_RUNS:
        raise GatelabError(
            _(
                "This sweep would have {count:,} runs, but must have from 1 to {limit:,}. "
                "Change the seeds or the grid.",
                count=runs,
                limit=MAX_RUNS,
            )
        )


def _row(trial: Trial, results: Mapping[str, Any]) -> Row:
    uses = find_preset(trial.preset).uses
    settings = {name: value for name, value in trial.settings.items() if uses(name)}
    outcome = {name: results.get(name) for name in RESULTS}
    return {"run": trial.number, "preset": trial.preset, **settings, **outcome}


def _as_they_end(futures: Collection[Future[Row]]) -> Iterator[Future[Row]]:
    """Like `as_completed`, but it wakes often: on Windows, Ctrl+C does not end a wait."""
    ended: SimpleQueue[Future[Row]] = SimpleQueue()
    for future in futures:
        future.add_done_callback(ended.put)
    left = len(futures)
    while left:
        with suppress(Empty):
            yield ended.get(timeout=0.2)
            left -= 1


def _follow_parent() -> None:
    """Ctrl+C is for the parent, and however the parent ends, the worker ends too."""

    def wait() -> None:
        assert parent
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = multiprocessing.parent_process()
    threading.Thread(target=wait, daemon=True).start()
