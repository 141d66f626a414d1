"""Viewers, jobs and real workers, without a browser."""

import gc
import io
import pickle
import time
import weakref

import numpy as np
import pytest

from gatelab import engine
from gatelab.engine.data.source import Source
from gatelab.engine.saving import from_bytes
from gatelab.ui.choice import Choice
from gatelab.ui.server import worker
from gatelab.ui.server.registry import REGISTRY, RunRegistry
from gatelab.ui.server.viewers import Viewer
from support.boards import open_page


@pytest.fixture
def registry():
    registry = RunRegistry()
    registry.pool.start(1)
    yield registry
    workers = list(registry.pool.workers)
    registry.pool.stop()
    assert all(worker.process.poll() is not None for worker in workers)


def join(registry, name, preset="sum-threshold", data=None, instead_of=None, **changes):
    browser, choice = registry.browser(name), Choice(preset, changes, data)
    viewer = Viewer(
        browser,
        "train",
        choice,
        registry.prepare(browser, choice, [choice.settings()], None),
        [],
        str,
    )
    registry.admit(viewer, instead_of)
    return viewer


def wait(registry, viewer, until=lambda viewer: not viewer.busy):
    for _ in range(24_000):
        registry.act(viewer, [])
        if until(viewer):
            return viewer
        time.sleep(0.005)
    raise TimeoutError


def train(registry, viewer):
    registry.act(viewer, [{"pace": "full", "do": "train"}])
    return viewer


def test_a_worker_gives_the_same_run_as_python(registry):
    run = wait(registry, train(registry, join(registry, "a", steps=300, seed=4))).jobs[0].run
    alone = engine.train("sum-threshold", steps=300, seed=4)
    assert run.history == alone.history
    assert np.array_equal(run.learner.state, alone.learner.state)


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
    names = Source("names.txt", "\n".join(f"name{k}" for k in range(200)).encode())
    first, second = (join(registry, name, "names", names) for name in "ab")
    assert first.jobs[0].run.task is not second.jobs[0].run.task


@pytest.mark.parametrize("hidden", [4, 110])  # the larger one is checkpointed only now and then
def test_a_run_outlives_its_worker_and_comes_out_the_same(registry, hidden):
    settings = {"hidden": hidden, "steps": 4000 if hidden == 4 else 400}
    viewer = wait(
        registry, train(registry, join(registry, "a", **settings)), lambda viewer: viewer.place > 20
    )
    doomed = registry.pool.workers[0]
    assert not viewer.jobs[0].over
    doomed.process.kill()
    run = wait(registry, viewer).jobs[0].run
    assert registry.pool.workers[0] is not doomed
    assert run.history == engine.train("sum-threshold", **settings).history


def test_a_long_run_does_not_hold_up_a_short_one(registry):
    long = train(registry, join(registry, "a", hidden=128, length=30, steps=200_000))
    wait(registry, long, lambda viewer: viewer.place > 0)
    assert wait(registry, train(registry, join(registry, "b", steps=300))).at_end
    assert not long.jobs[0].over


def test_at_the_cap_a_new_run_is_refused_and_the_others_go_on(registry):
    first = join(registry, "a", steps=200)
    registry.memory_bytes = registry.pool.bytes_for(set(first.jobs)) * 1.5
    with pytest.raises(engine.GatelabError, match="server is full"):
        join(registry, "b", steps=200, seed=1)
    assert join(registry, "c", steps=200).jobs == first.jobs, "an equal run takes no more memory"
    assert wait(registry, train(registry, first)).at_end


def test_abandoned_runs_are_freed(registry):
    viewer = wait(registry, train(registry, join(registry, "a", steps=100)))
    job, kept = weakref.ref(viewer.jobs[0]), join(registry, "b", seed=1)
    viewer.seen = viewer.browser.seen = time.monotonic() - 601
    del viewer
    registry.free_abandoned()
    wait(registry, train(registry, kept))
    gc.collect()
    assert job() is None
    assert list(registry.viewers.values()) == [kept]


def test_a_change_leaves_the_curve_as_far_as_it_was_seen_as_the_last_run(registry):
    old = join(registry, "a", steps=200)
    registry.act(old, [{"do": "step"}, {"do": "step"}, {"unit": 2}])
    wait(registry, old)
    new = join(registry, "a", steps=200, hidden=8, instead_of=old)
    assert [record.step for record in new.last_run.history] == [0, 1, 2]
    assert (new.place, new.view) == (0, {"unit": 2})
    assert old.token not in registry.viewers


def test_a_download_holds_the_whole_run_also_when_rewound(registry):
    viewer = wait(registry, train(registry, join(registry, "a", steps=300)))
    registry.act(viewer, [{"place": 0}])
    loaded = from_bytes(Source("run", viewer.jobs[0].whole_run().to_bytes()))
    assert (loaded.step, loaded.history) == (300, viewer.jobs[0].run.history)


def test_runs_that_give_up_their_working_memory_come_out_the_same(monkeypatch):
    monkeypatch.setattr(worker, "SCRATCH_BYTES", 0)
    trainer, runs = worker.Trainer(), [engine.start("durian", steps=40, seed=k) for k in (0, 1)]
    for k, run in enumerate(runs):
        recipe = worker.Recipe("durian", run.settings, run.task, k, run.checkpoint())
        trainer.obey(worker.Order(k, 0, recipe))
    while not trainer.runs[1].ended or not trainer.runs[0].ended:
        for k in (0, 1):
            trainer.obey(worker.Order(k, trainer.runs[k].step + 7))
    assert trainer.warm == [1]
    for k, run in enumerate(runs):
        assert np.array_equal(trainer.runs[k].learner.state, run.advance().learner.state)


def test_the_latest_browsers_keep_their_runs_however_long_they_are_away(registry):
    first, second = join(registry, "a"), join(registry, "b")
    registry.free_abandoned(0, spare=1)
    assert (first.token in registry.viewers, second.token in registry.viewers) == (False, True)


def test_a_task_can_go_to_a_worker_while_a_panel_fills_its_caches():
    task = engine.start("one-sample").task

    class Meddler(io.BytesIO):  # stands for the other thread, which runs during each write
        def write(self, data):
            for shared in (task, task.held_out.x):
                vars(shared)[f"cached{len(vars(shared))}"] = 0
            return super().write(data)

    pickle.dump(task, pipe := Meddler(), pickle.HIGHEST_PROTOCOL)
    assert np.array_equal(pickle.loads(pipe.getvalue()).held_out.x.values, task.held_out.x.values)


@pytest.mark.parametrize("preset", ["sentiment", "names", "shakespeare", "pairs", "forecast"])
def test_a_loaded_run_on_shipped_data_needs_no_file(registry, preset):
    run = from_bytes(Source("run", engine.start(preset, hidden=2).to_bytes()))
    choice = Choice(preset, {"hidden": 2, "length": 13}, saved=(run.task, run.settings))
    assert not choice.has_own_data
    (job,) = registry.prepare(registry.browser("a"), choice, [choice.settings()], None)
    assert job.run.task is not run.task


def test_a_loaded_run_on_a_file_asks_for_it_even_under_a_shipped_name(registry):
    names = Source("names.txt", "\n".join(f"name{k}" for k in range(200)).encode())
    run = from_bytes(Source("run", engine.start("names", names).to_bytes()))
    choice = Choice("names", {"length": 13}, saved=(run.task, run.settings))
    assert choice.has_own_data
    with pytest.raises(engine.GatelabError, match="Upload it"):
        registry.prepare(registry.browser("a"), choice, [choice.settings()], None)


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
