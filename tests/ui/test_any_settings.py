"""Any valid settings train, draw, save and load, and any view of them draws."""

import re

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from gatelab import engine
from gatelab.engine.data.source import Source
from gatelab.engine.saving import from_bytes
from gatelab.ui.link import as_text
from gatelab.ui.navigation import PAGES
from support.boards import Frame, open_page
from support.harness import ROOT
from support.strategies import any_changes

OFFERED = [(page, preset) for page in PAGES for preset in PAGES[page].presets]
PANELS = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "ui/panels").glob("*.py"))
VIEW_KEYS = sorted(set(re.findall(r'scene\.(?:text|real|number|choice|flag)\(\s*"(\w+)"', PANELS)))
VIEW_VALUES = st.one_of(
    st.sampled_from(["", " ", "nan", "1e999", "-1", "True", "<s>", "[[1]]", "f=0.5@1:1,h=0", "3"]),
    st.integers(-2, 40),
    st.floats(-1e30, 1e30),
    st.text(max_size=12),
)
SMALLER = {"word2vec": {"corpus": "toy"}}  # the shipped texts take seconds to read


@pytest.mark.parametrize(("page", "preset"), OFFERED)
@settings(max_examples=5, phases=[Phase.generate])
@given(data=st.data())
def test_any_valid_settings_train_draw_and_load_back_equal(page, preset, data):
    changes = data.draw(any_changes(preset, small=True)) | SMALLER.get(preset, {})
    app = open_page(page, preset=preset, **{key: as_text(value) for key, value in changes.items()})
    viewer = app.session_state["session"].pages[page].viewer
    if app.error:  # settings that cannot work together are refused, and the plain preset opens
        assert viewer.choice.changes == {}
        return
    assert Frame(viewer, every_tab=True).figures
    for job in viewer.jobs:
        job.run.advance()
    viewer.go_to(viewer.last)
    views = st.dictionaries(st.sampled_from(VIEW_KEYS), VIEW_VALUES, min_size=4)
    for view in ({}, data.draw(views)):
        assert Frame(viewer, every_tab=True, **view).text

    run = viewer.jobs[0].run
    loaded = from_bytes(Source("run", run.to_bytes()))
    assert repr((loaded.summary(), loaded.history)) == repr((run.summary(), run.history))
    assert np.array_equal(loaded.snapshots, run.snapshots)
    assert np.array_equal(loaded.learner.state, run.learner.state, equal_nan=True)


def test_every_preset_is_on_a_page():
    assert {preset for _page, preset in OFFERED} == set(engine.PRESETS)
