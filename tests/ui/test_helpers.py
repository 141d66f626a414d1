"""Helper processes: their line, their memory, and what they are given."""

import os
import time
from functools import partial

import numpy as np
import pytest

from gatelab import engine
from gatelab.engine.messages import GatelabError, _, reader_language
from gatelab.ui.server.helpers import Helpers
from gatelab.ui.server.registry import RunRegistry
from support.registries import eventually, join

ROOM = 500e6


@pytest.fixture(scope="module")
def helpers():
    helpers = Helpers(lambda: ROOM)
    yield helpers
    helpers.stop()


def until_there_is(path, megabytes=0):
    """A call that takes some memory, says so, and holds it until a file appears."""

    def call():
        taken = np.ones(megabytes * 125_000)
        path.with_name(f"{path.name}-{os.getpid()}").touch()
        while not path.exists():
            time.sleep(0.01)
        return taken.nbytes

    return call


def test_a_call_runs_elsewhere_in_the_readers_language_and_once_for_equal_keys(helpers):
    token = reader_language.set("ko")
    errand = helpers.ask("a", "once", lambda: (os.getpid(), _("Train")))
    reader_language.reset(token)
    assert helpers.ask("b", "once", str) is errand
    process, word = helpers.result(errand)
    assert process != os.getpid() and word == "학습"


def test_a_users_mistake_comes_back_as_it_is_and_our_own_with_its_traceback(helpers):
    with pytest.raises(GatelabError, match="no preset"):
        helpers.result(helpers.ask("a", "mistake", lambda: engine.find_preset("nothing")))
    with pytest.raises(RuntimeError, match="ZeroDivisionError"):
        helpers.result(helpers.ask("a", "fault", lambda: 1 / 0))


def test_one_browser_takes_one_helper_and_is_told_its_place(helpers, tmp_path):
    first, second = (helpers.ask("a", (k, "slow"), until_there_is(tmp_path / "go")) for k in (1, 2))
    assert (helpers.place_of(first), helpers.place_of(second)) == (0, 1)
    first.patience = second.patience = 60
    assert helpers.result(helpers.ask("b", "quick", partial(abs, -1))) == 1
    assert not first.done()
    (tmp_path / "go").touch()
    assert helpers.result(second) == 0


def test_what_outgrows_the_memory_is_stopped_and_the_message_says_why(helpers, tmp_path):
    with pytest.raises(GatelabError, match="more than the 500 MB"):
        helpers.result(helpers.ask("a", "huge", until_there_is(tmp_path / "never", 600)))


def test_two_that_fit_only_alone_take_turns(helpers, tmp_path):
    both = [helpers.ask(name, name, until_there_is(tmp_path / "go", 280)) for name in "ab"]
    eventually(lambda: sum(map(helpers.place_of, both)))
    (tmp_path / "go").touch()
    for errand in both:
        errand.patience = 60
    assert [helpers.result(errand) for errand in both] == [280e6, 280e6]


def test_work_that_nobody_waits_for_is_stopped(helpers, tmp_path):
    errand = helpers.ask("a", "left", until_there_is(tmp_path / "never"))
    errand.patience = 0.1
    eventually(errand.done)
    assert errand.is_dropped
    assert helpers.result(helpers.ask("a", "next", partial(abs, -2))) == 2


def test_a_helper_builds_a_heavy_run_that_the_server_holds_no_weights_of(helpers):
    settings = {"hidden": 512, "length": 30, "samples": 100}
    (job,) = join(RunRegistry(), "a", **settings).jobs
    assert job.is_heavy
    errand = helpers.ask("a", "weights", lambda: (job.run, job.run.learner.state.sum()), [job])
    run, total = helpers.result(errand)
    assert run is job.run
    assert total == engine.start("sum-threshold", **settings).learner.state.sum()
