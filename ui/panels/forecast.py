"""A series with its forecast, and the belt on the values that one forecast reads."""

import numpy as np

from gatelab.engine.messages import _
from gatelab.engine.recurrent.reading import single
from gatelab.ui.charts.series import forecast_chart, series_chart
from gatelab.ui.live.controls import slider
from gatelab.ui.live.html import Html, bar, card, join, note, tag
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.belt import belt
from gatelab.ui.panels.inspection import belt_controls, input_box, try_input, typed_input

IN_VIEW = 120  # held-out values


def forecast(scene: Scene) -> Html:
    task, times = scene.task, scene.task.facts["times"]
    count = len(task.scored)
    first = scene.number("first", 1, max(count - IN_VIEW + 1, 1))
    rows = np.arange(first - 1, min(first - 1 + IN_VIEW, count))
    places = np.array(task.facts["scored"][first - 1 : first - 1 + IN_VIEW])
    outputs = scene.network.forward(task.scored.batch(rows)).outputs[0].tolist()
    windows = [task.scored.x[row] for row in rows]
    forecasts = np.array([task.number(output, x) for output, x in zip(outputs, windows)])
    last = np.array([task.levels(x)[-1] for x in windows])
    near = forecast_chart(places, times, task.values[places], forecasts, last)
    whole = scene.remember(
        "series", lambda: series_chart(task.values, times, task.facts["scored"][0])
    )
    title = _(
        "Held out: each forecast is one step ahead, from the {count} true values before it",
        count=task.train.x.longest,
    )
    latest = task.latest()
    beyond = task.number(float(scene.network.forward(single(latest)).outputs[0, 0]), latest)
    return join(
        card(title, scene.chart("forecast", near, 230, title)),
        bar(
            count > IN_VIEW
            and slider(_("First held-out value in view"), "first", first, 1, count - IN_VIEW + 1),
            note(
                _("Its forecast for the value after the series ends: {value:,.5g}.", value=beyond)
            ),
        ),
        card(
            _("The whole series. The model never trains on the tinted end."),
            scene.chart("series", whole, 90, _("The whole series")),
        ),
    )


def forecast_belt(scene: Scene) -> Html:
    text, problem = typed_input(scene)
    inspection = try_input(scene, text)
    answer = tag("b", f"→ {inspection.reading.output:,.5g}")
    controls = bar(input_box(scene, _("Latest values")), answer, belt_controls(inspection))
    return join(controls, problem, belt(scene, inspection))
