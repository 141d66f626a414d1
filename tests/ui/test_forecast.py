import re
from base64 import b64decode

import numpy as np
import pytest

from support.boards import Frame, viewer_for


def test_the_drawn_forecast_has_the_error_that_the_score_states():
    viewer = viewer_for("forecast", steps=30, hidden=4)
    run = viewer.jobs[0].run
    last, true, forecast = (np.array(t["y"]) for t in Frame(viewer).figures["forecast"]["data"])
    assert np.abs(forecast - true).mean() == pytest.approx(run.score, rel=1e-4)
    assert np.abs(last - true).mean() == pytest.approx(run.task.baseline, rel=1e-4)


@pytest.mark.parametrize(("view", "horizon"), [({}, 5), ({"ahead": 20}, 20)])
def test_the_forecast_past_the_end_is_drawn_and_offered_as_csv(view, horizon):
    viewer = viewer_for("forecast", steps=30, hidden=4, horizon=5)
    outlook, frame = viewer.jobs[0].run.forecast(horizon), Frame(viewer, **view)
    low, high, _past, ahead = (trace["y"] for trace in frame.figures["outlook"]["data"])
    drawn = np.array([low[1:], ahead, high[1:]])
    assert drawn == pytest.approx(np.array([outlook.low, outlook.values, outlook.high]), rel=1e-4)
    assert b64decode(re.search(r'text/csv;base64,([^"]*)', frame.html)[1]) == outlook.as_csv()
