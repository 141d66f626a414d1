"""Seats, jobs and real workers, without a browser."""

import gc
import io
import pickle
import time
import weakref

import numpy as np
import pytest

from gatelab import engine
from gatelab.engine.data.source import Source
from gatelab.engine.saving import from_bytes, to_bytes
from gatelab.ui.choice import Choice
from gatelab.ui.server import jobs, worker
from gatelab.ui.server.hall import Hall, carry_over
from gatelab.ui.server.seats import Seat


@pytest.fixture
def hall():
    hall = Hall()
    hall.pool.start(1)
    yield hall
    workers = list(hall.pool.workers)
    hall.pool.stop()
    assert all(worker.process.poll() is not None for worker in workers)


def sit(hall, name, preset="sum-threshold", data=None, instead_of=None, **changes):
    visitor, choice = hall.visitor(name), Choice(preset, changes, data)
    seat = Seat(
        visitor, "train", choice, hall.prepare(visitor, choice, [choice.settings()], None), [], str
    )
    hall.admit(seat, instead_of)
    return seat


def wait(hall, seat, until=lambda seat: not seat.busy):
    for _ in range(24_000):
        hall.act(seat, [])
        if until(seat):
            return seat
        time.sleep(0.005)
    raise TimeoutError


def train(hall, seat):
    hall.act(seat, [{"pace": "full", "do": "train"}])
    return seat


def test_a_worker_gives_the_same_run_as_python(hall):
    run = wait(hall, train(hall, sit(hall, "a", steps=300, seed=4))).jobs[0].run
    alone = engine.train("sum-threshold", steps=300, seed=4)
    assert run.history == alone.history
    assert np.array_equal(run.learner.state, alone.learner.state)


def test_step_pause_rewind_and_reset(hall):
    seat = sit(hall, "a", steps=300)
    hall.act(seat, [{"do": "step"}] * 3)
    assert wait(hall, seat).jobs[0].run.history[seat.place].step == 3
    hall.act(seat, [{"place": 50}])
    assert seat.place == 3, "rewind cannot go where the run has not been"
    hall.act(seat, [{"place": 1}])
    assert seat.place == 1
    hall.act(seat, [{"do": "train"}, {"do": "pause"}])
    assert not seat.playing
    hall.act(seat, [{"do": "reset"}])
    assert (seat.place, seat.furthest) == (0, 0)


def test_equal_runs_are_computed_once_and_each_viewer_keeps_a_place(hall):
    first, second = sit(hall, "a", steps=200), sit(hall, "b", steps=200)
    assert first.jobs == second.jobs
    wait(hall, train(hall, first))
    hall.act(second, [])
    assert first.at_end
    assert second.place == 0
    assert first.token != second.token


def test_equal_uploads_of_two_visitors_are_never_shared(hall):
    names = Source("names.txt", "\n".join(f"name{k}" for k in range(200)).encode())
    first, second = (sit(hall, name, "names", names) for name in "ab")
    assert first.jobs[0].run.task is not second.jobs[0].run.task


@pytest.mark.parametrize("hidden", [4, 110])  # the larger one is checkpointed only now and then
def test_a_run_outlives_its_worker_and_comes_out_the_same(hall, hidden):
    settings = {"hidden": hidden, "steps": 4000 if hidden == 4 else 400}
    seat = wait(hall, train(hall, sit(hall, "a", **settings)), lambda seat: seat.place > 20)
    doomed = hall.pool.workers[0]
    assert not seat.jobs[0].over
    doomed.process.kill()
    run = wait(hall, seat).jobs[0].run
    assert hall.pool.workers[0] is not doomed
    assert run.history == engine.train("sum-threshold", **settings).history


def test_a_long_run_does_not_hold_up_a_short_one(hall):
    long = train(hall, sit(hall, "a", hidden=128, length=30, steps=200_000))
    wait(hall, long, lambda seat: seat.place > 0)
    assert wait(hall, train(hall, sit(hall, "b", steps=300))).at_end
    assert not long.jobs[0].over


def test_at_the_cap_a_new_run_is_refused_and_the_others_go_on(hall):
    first = sit(hall, "a", steps=200)
    hall.memory_bytes = hall.pool.bytes_for(set(first.jobs)) * 1.5
    with pytest.raises(engine.GatelabError, match="server is full"):
        sit(hall, "b", steps=200, seed=1)
    assert sit(hall, "c", steps=200).jobs == first.jobs, "an equal run takes no more memory"
    assert wait(hall, train(hall, first)).at_end


def test_abandoned_runs_are_freed(hall):
    seat = wait(hall, train(hall, sit(hall, "a", steps=100)))
    job, kept = weakref.ref(seat.jobs[0]), sit(hall, "b", seed=1)
    seat.seen = seat.visitor.seen = time.monotonic() - 601
    del seat
    hall.free_abandoned()
    wait(hall, train(hall, kept))
    gc.collect()
    assert job() is None
    assert list(hall.seats.values()) == [kept]


def test_a_change_leaves_the_curve_as_far_as_it_was_seen_as_a_ghost(hall):
    old = sit(hall, "a", steps=200)
    hall.act(old, [{"do": "step"}, {"do": "step"}, {"unit": 2}])
    wait(hall, old)
    new = sit(hall, "a", steps=200, hidden=8, instead_of=old)
    carry_over(old, new)
    assert [record.step for record in new.ghost.history] == [0, 1, 2]
    assert (new.place, new.view) == (0, {"unit": 2})
    assert old.token not in hall.seats


def test_a_download_holds_the_run_at_the_viewers_place(hall):
    seat = wait(hall, train(hall, sit(hall, "a", steps=300)))
    job = seat.jobs[0]
    loaded = from_bytes(Source("run", to_bytes(job.run_at(30))))
    assert loaded.history == job.run.history[:31]
    assert loaded.advance().history == job.run.history


def test_a_long_run_is_saved_from_its_checkpoint_and_not_trained_again(hall, monkeypatch):
    monkeypatch.setattr(jobs, "REPLAY_SECONDS", 0)
    job = wait(hall, train(hall, sit(hall, "a", steps=300))).jobs[0]
    assert from_bytes(Source("run", to_bytes(job.run_at(30)))).history == job.run.history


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


def test_the_latest_browsers_keep_their_runs_however_long_they_are_away(hall):
    first, second = sit(hall, "a"), sit(hall, "b")
    hall.free_abandoned(0, spare=1)
    assert (first.token in hall.seats, second.token in hall.seats) == (False, True)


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
def test_a_loaded_run_on_shipped_data_needs_no_file(hall, preset):
    run = from_bytes(Source("run", to_bytes(engine.start(preset, hidden=2))))
    choice = Choice(preset, {"hidden": 2, "length": 13}, saved=(run.task, run.settings))
    assert not choice.has_own_data
    (job,) = hall.prepare(hall.visitor("a"), choice, [choice.settings()], None)
    assert job.run.task is not run.task


def test_a_loaded_run_on_a_file_asks_for_it_even_under_a_shipped_name(hall):
    names = Source("names.txt", "\n".join(f"name{k}" for k in range(200)).encode())
    run = from_bytes(Source("run", to_bytes(engine.start("names", names))))
    choice = Choice("names", {"length": 13}, saved=(run.task, run.settings))
    assert choice.has_own_data
    with pytest.raises(engine.GatelabError, match="Upload it"):
        hall.prepare(hall.visitor("a"), choice, [choice.settings()], None)
