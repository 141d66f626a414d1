"""Each browser gets its share of the workers' time and of the memory."""

import gc
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

from gatelab import engine
from gatelab.ui.choice import Choice
from gatelab.ui.panels.contestants import plan
from gatelab.ui.server import memory
from gatelab.ui.server.notices import training_notice
from gatelab.ui.server.registry import RunRegistry
from support.registries import eventually, join, open_choice, train, wait


def held(registry, *viewers):
    return memory.need_of((job for one in viewers for job in one.jobs), registry.pool.room).memory


def test_a_long_run_does_not_hold_up_a_short_one(registry):
    long = train(registry, join(registry, "a", hidden=128, length=30, steps=200_000))
    wait(registry, long, lambda viewer: viewer.place > 0)
    assert wait(registry, train(registry, join(registry, "b", steps=300))).at_end
    assert not long.jobs[0].over


def test_a_browser_with_fifteen_runs_gets_no_more_turns_than_one_with_one(registry, monkeypatch):
    turns, usual = [], registry.pool._take_turn
    race = open_choice(registry, "a", Choice("adding", {"steps": 200_000}), plan=plan)
    single = join(registry, "b", "adding", steps=200_000, seed=99)
    for viewer in (race, single):
        registry.act(viewer, [{"do": "step"}])
        wait(registry, viewer)
    monkeypatch.setattr(registry.pool, "_take_turn", lambda *a: turns.append(a[1]) or usual(*a))
    with registry.lock:
        train(registry, race), train(registry, single)
    eventually(lambda: len(turns) >= 60)
    assert turns[:60].count(single) > 15, "it would be 4 if each run had an equal share"


def test_whoever_waits_for_a_worker_is_told_their_place():
    registry = RunRegistry()  # with no workers, so that everyone waits
    viewers = [join(registry, name, seed=k) for k, name in enumerate("abc")]
    for viewer in viewers:
        registry.act(viewer, [{"do": "step"}])
        viewer._moved -= 2
    registry.pool._next(0)
    assert "number 3 in line" in training_notice(viewers[2], registry.pool)
    registry.pool.compiling.add(0)
    assert "Compiling" in training_notice(viewers[2], registry.pool)


def test_when_the_server_is_full_a_newcomer_is_told_their_place_and_then_let_in(registry):
    first, second = (join(registry, name, seed=k) for k, name in enumerate("ab"))
    registry.memory_bytes = 1.3 * held(registry, first, second) / memory.RUNS_SHARE
    assert join(registry, "c").jobs == first.jobs, "an equal run takes no more memory"
    places, told = [], threading.Event()

    def waiting(place):
        places.append(place), told.set()

    with ThreadPoolExecutor() as script:
        choice = Choice("sum-threshold", {"seed": 7})
        late = script.submit(open_choice, registry, "d", choice, waiting=waiting)
        assert told.wait(30) and places[0] == 1 and not late.done()
        second.seen = second.browser.seen = time.monotonic() - 121
        assert late.result(30).token in registry.viewers
    assert first.token in registry.viewers


def test_a_run_past_one_browsers_share_is_refused_at_once(registry):
    registry.memory_bytes = 1000e6
    with pytest.raises(engine.GatelabError, match="one browser may use 400 MB"):
        join(registry, "a", hidden=512, length=200, samples=400, batch=72)
    assert not registry.viewers


def test_a_browser_past_its_share_gives_up_its_own_oldest_run(registry):
    other, oldest = join(registry, "b", seed=9), join(registry, "a", seed=1)
    registry.memory_bytes = 1.6 * held(registry, oldest) / memory.BROWSER_SHARE
    newest = join(registry, "a", seed=2)
    assert set(registry.viewers.values()) == {other, newest}


def test_a_wide_race_that_is_only_open_takes_little_of_the_memory(registry):
    choice = Choice("adding", {"hidden": 512, "length": 5, "samples": 100})
    race = open_choice(registry, "a", choice, plan=lambda choice: (plan(choice)[0][::5], []))
    assert held(registry, race) < 0.06 * registry.memory_bytes


def test_abandoned_runs_are_freed_and_their_files_too(registry):
    viewer = wait(registry, train(registry, join(registry, "a", steps=100)))
    job, kept = weakref.ref(viewer.jobs[0]), join(registry, "b", seed=1)
    snapshots = viewer.jobs[0].run.snapshots.file.path
    viewer.seen = viewer.browser.seen = time.monotonic() - 601
    del viewer
    registry.free_abandoned()
    wait(registry, train(registry, kept))
    gc.collect()
    assert job() is None and not snapshots.exists()
    assert list(registry.viewers.values()) == [kept]


def test_the_latest_browsers_keep_their_runs_however_long_they_are_away(registry):
    first, second = join(registry, "a"), join(registry, "b")
    registry.free_abandoned(0, spare=1)
    assert (first.token in registry.viewers, second.token in registry.viewers) == (False, True)
