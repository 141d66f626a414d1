"""Viewers, jobs and real workers, without a browser."""

import gc
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from gatelab import engine
from gatelab.engine.data.source import Source
from gatelab.engine.run import Run
from gatelab.engine.saving import from_bytes
from gatelab.ui.choice import Choice, departures
from gatelab.ui.panels.contestants import plan
from gatelab.ui.recipes import read_run
from gatelab.ui.server import memory, worker
from gatelab.ui.server.crowd import Crowd
from gatelab.ui.server.notices import training_notice
from gatelab.ui.server.registry import REGISTRY, RunRegistry
from gatelab.ui.server.viewers import Viewer
from gatelab.ui.storage import Stored
from support.boards import open_page
from support.registries import NAMES, eventually, join, names_file, open_choice, train, wait


@pytest.fixture(scope="module")
def started():
    registry = RunRegistry()
    registry.start(1)
    yield registry
    workers = list(registry.pool.workers)
    registry.stop()
    assert not any(process.is_alive for process in workers)


@pytest.fixture
def registry(started):
    yield started
    started.memory_bytes = memory.limit_bytes()
    started.free_abandoned(0)
    started.browsers.clear()
    eventually(lambda: not started.pool.line)
    gc.collect()


def loaded(run):
    recipe = read_run(Source("run", run.to_bytes()), Stored(), Stored(), Stored())
    return Choice(recipe.preset, departures(recipe.preset, recipe.settings), saved=recipe)


def held(registry, *viewers):
    return memory.need_of((job for one in viewers for job in one.jobs), registry.pool.room).memory


# Training


def test_a_worker_gives_the_same_run_as_python(registry):
    run = wait(registry, train(registry, join(registry, "a", steps=300, seed=4))).jobs[0].run
    alone = engine.train("sum-threshold", steps=300, seed=4)
    assert run.history == alone.history
    assert np.array_equal(run.learner.state, alone.learner.state)
    assert np.array_equal(run.snapshots, alone.snapshots)


def test_step_pause_rewind_and_reset(registry):
    viewer = join(registry, "a", steps=300)
    registry.act(viewer, [{"do": "step"}] * 3)
    assert wait(registry, viewer).jobs[0].run.history[viewer.place].step == 3
    registry.act(viewer, [{"place": 50}])
    assert viewer.place == 3, "rewind cannot go where the run has not been"
    registry.act(viewer, [{"place": 1}])
    assert viewer.place == 1
    registry.act(viewer, [{"do": "train"}, {"do": "pause"}])
    assert not viewer.playing
    registry.act(viewer, [{"do": "reset"}])
    assert (viewer.place, viewer.furthest) == (0, 0)


def test_equal_runs_are_computed_once_and_each_viewer_keeps_a_place(registry):
    first, second = join(registry, "a", steps=200), join(registry, "b", steps=200)
    assert first.jobs == second.jobs
    wait(registry, train(registry, first))
    registry.act(second, [])
    assert first.at_end
    assert second.place == 0
    assert first.token != second.token


def test_equal_uploads_of_two_browsers_are_never_shared(registry):
    names = names_file()
    first, second = (join(registry, name, "names", names) for name in "ab")
    assert first.jobs[0].run.task is not second.jobs[0].run.task


@pytest.mark.parametrize("hidden", [4, 110])
def test_a_run_outlives_its_worker_and_comes_out_the_same(registry, hidden):
    settings = {"hidden": hidden, "steps": 20_000 if hidden == 4 else 600}
    viewer = wait(registry, train(registry, join(registry, "a", **settings)), lambda v: v.place > 9)
    doomed = registry.pool.workers[0]
    assert not viewer.jobs[0].over
    doomed.kill()
    run = wait(registry, viewer).jobs[0].run
    assert registry.pool.workers[0] is not doomed
    assert run.history == engine.train("sum-threshold", **settings).history


def test_a_second_worker_starts_only_when_two_runs_train_at_once():
    registry = RunRegistry()
    registry.start(2)
    try:
        wait(registry, train(registry, join(registry, "a", "durian")))
        assert len(registry.pool.workers) == 1
        for viewer in [train(registry, join(registry, name, seed=ord(name))) for name in "bc"]:
            wait(registry, viewer)
        assert len(registry.pool.workers) == 2
    finally:
        registry.stop()


def test_a_late_server_slows_a_crowd_for_a_while_but_never_someone_alone():
    crowd = Crowd()
    alone, usual = crowd.frame_seconds(1), crowd.frame_seconds(300)
    for _check in range(50):
        crowd.note_delay(0.1)
    assert crowd.frame_seconds(300) > 2 * usual and crowd.frame_seconds(1) < 1.2 * alone
    for _check in range(50):
        crowd.note_delay(0.001)
    assert crowd.frame_seconds(300) == usual <= 1 / 5


def test_runs_that_a_worker_has_no_room_to_keep_come_out_the_same(registry):
    jobs = [join(RunRegistry(), "a", "durian", steps=40, seed=k).jobs[0] for k in (0, 1)]
    while not all(job.over for job in jobs):
        for job in jobs:
            job.absorb(worker.take_turn(job.order(len(job.run.history) + 6), room=0))
    for k, job in enumerate(jobs):
        alone = engine.train("durian", steps=40, seed=k)
        assert np.array_equal(job.run.learner.state, alone.learner.state)


def test_a_viewer_changes_only_under_the_registrys_lock(monkeypatch):
    def checked(viewer, name, value):
        if vars(viewer).get("token") in REGISTRY.viewers:
            REGISTRY.lock.notify(0)  # raises unless this thread holds it
            changed.add(name)
        object.__setattr__(viewer, name, value)

    changed = set()
    monkeypatch.setattr(Viewer, "__setattr__", checked)
    app = open_page("train", preset="one-sample", **{"view.unit": 2})
    app.sidebar.number_input[0].set_value(3).run()
    assert not app.exception
    assert {"view", "board", "options", "place"} <= changed


# Fair shares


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


# Nothing is lost


def test_a_change_leaves_the_curve_as_far_as_it_was_seen_as_the_last_run(registry):
    old = join(registry, "a", steps=200)
    registry.act(old, [{"do": "step"}, {"do": "step"}, {"unit": 2}])
    wait(registry, old)
    new = join(registry, "a", steps=200, hidden=8, instead_of=old)
    assert [record.step for record in new.last_run.history] == [0, 1, 2]
    assert (new.place, new.view) == (0, {"unit": 2})
    assert old.token not in registry.viewers


def test_a_setting_that_is_changed_back_finds_its_run_finished(registry):
    first = wait(registry, train(registry, join(registry, "a", steps=200)))
    other = join(registry, "a", steps=200, hidden=8, instead_of=first)
    del first
    gc.collect()
    assert join(registry, "a", steps=200, instead_of=other).at_end


def test_a_run_catches_up_to_the_step_in_its_address(registry):
    viewer, step = (
        join(registry, "a", steps=300),
        engine.start("sum-threshold", steps=300).marks[40],
    )
    registry.act(viewer, [{"at": step}])
    assert viewer.aimed_step == step, "a second reload must not lose it"
    assert wait(registry, viewer).controls().step == step


def test_a_download_holds_the_whole_run_also_when_rewound(registry):
    viewer = wait(registry, train(registry, join(registry, "a", steps=300)))
    registry.act(viewer, [{"place": 0}])
    errand = registry.helpers.ask("a", "save", viewer.jobs[0].run.to_bytes, viewer.jobs)
    saved = from_bytes(Source("run", registry.helpers.result(errand)))
    alone = engine.train("sum-threshold", steps=300)
    assert saved.history == alone.history
    assert np.array_equal(saved.learner.state, alone.learner.state)


def test_a_loaded_run_trains_on_to_the_same_end(registry):
    viewer = open_choice(registry, "a", loaded(engine.start("durian", steps=60).advance(25)))
    run = wait(registry, train(registry, viewer)).jobs[0].run
    assert run.history == engine.train("durian", steps=60).history


@pytest.mark.parametrize("preset", ["sentiment", "names", "shakespeare", "pairs", "forecast"])
def test_a_loaded_run_on_shipped_data_needs_no_file(registry, preset):
    saved = loaded(engine.start(preset, hidden=2)).saved
    choice = Choice(preset, {"hidden": 2, "length": 13}, saved=saved)
    assert not choice.has_own_data
    assert open_choice(registry, "a", choice).jobs[0].task is not saved.task


def test_a_loaded_run_on_a_file_asks_for_it_even_under_a_shipped_name(registry):
    saved = loaded(engine.start("names", Source("names.txt", NAMES))).saved
    choice = Choice("names", {"length": 13}, saved=saved)
    assert choice.has_own_data
    with pytest.raises(engine.GatelabError, match="Upload it"):
        open_choice(registry, "a", choice)


def test_word2vecs_text_is_read_once_whatever_the_seed(registry):
    first, second = (join(registry, name, "word2vec-toy", seed=k) for k, name in enumerate("ab"))
    assert first.jobs != second.jobs
    assert first.jobs[0].run.task is second.jobs[0].run.task


def test_a_race_that_a_helper_begins_for_a_crowd_starts_as_in_python(registry, monkeypatch):
    monkeypatch.setattr(type(registry._preparing), "__len__", lambda line: 60)
    monkeypatch.setattr("gatelab.ui.server.registry.begin_quickly", None)
    race = open_choice(registry, "a", Choice("adding", {"length": 5}), plan=plan)
    for job in race.jobs[::7]:
        assert job.run.history[0] == Run(job.run.preset, job.run.settings, job.run.task).history[0]


def test_a_click_sent_again_counts_once_the_address_has_undone_it(registry):
    viewer = join(registry, "a", steps=100)
    registry.update(viewer, [{"do": "step"}], batch="first")
    assert viewer.copy().batch == "first"
    registry.update(viewer, [{"at": 0}])
    assert (viewer.aimed_step, viewer.batch) == (0, "")
