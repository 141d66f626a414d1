"""Runs are found again, catch up, and are saved and loaded whole."""

import gc

import numpy as np
import pytest

from gatelab import engine
from gatelab.engine.data.source import Source
from gatelab.engine.run import Run
from gatelab.engine.saving import from_bytes
from gatelab.ui.choice import Choice, departures
from gatelab.ui.panels.contestants import plan
from gatelab.ui.recipes import read_run
from gatelab.ui.storage import Stored
from support.registries import NAMES, join, open_choice, train, wait


def loaded(run):
    recipe = read_run(Source("run", run.to_bytes()), Stored(), Stored(), Stored())
    return Choice(recipe.preset, departures(recipe.preset, recipe.settings), saved=recipe)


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
