"""Workers train what viewers ask for, and give the same runs as Python."""

import numpy as np
import pytest

from gatelab import engine
from gatelab.ui.server import worker
from gatelab.ui.server.crowd import Crowd
from gatelab.ui.server.registry import REGISTRY, RunRegistry
from gatelab.ui.server.viewers import Viewer
from support.boards import open_page
from support.registries import join, names_file, train, wait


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


@pytest.mark.parametrize(("frame_seconds", "moves_on"), [(0.04, False), (0.18, True)])
def test_in_a_crowd_a_click_costs_no_frame(registry, monkeypatch, frame_seconds, moves_on):
    viewer = wait(registry, train(registry, join(registry, "a", "one-sample")))
    monkeypatch.setattr(registry, "frame_seconds", lambda: frame_seconds)
    registry.act(viewer, [{"pace": "normal", "do": "train"}])
    viewer._ticked -= 1
    registry.act(viewer, [{"step": 2}])
    assert (viewer.place > 12) == moves_on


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
