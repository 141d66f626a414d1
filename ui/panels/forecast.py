"""A series with its forecasts, and the belt on the values that one forecast reads."""

from base64 import b64encode
from functools import partial

import numpy as np

from gatelab.engine.messages import _, format_number, listing
from gatelab.engine.recurrent.forecaster import MAX_HORIZON
from gatelab.engine.tasks.outlook import Outlook
from gatelab.ui.charts.series import forecast_chart, outlook_chart, series_chart
from gatelab.ui.live.controls import number_box, slider
from gatelab.ui.live.html import Html, bar, card, join, note, row, tag
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.belt import belt
from gatelab.ui.panels.inspection import belt_controls, input_box, try_input, typed_input

IN_VIEW = 120  # held-out values
HEIGHT = 210
QUICK_WORK = 10_000  # horizon x length x units: up to this, a forecast is made within the frame


def forecast(scene: Scene) -> Html:
    task = scene.task
    whole = scene.remember(
        "series", lambda: series_chart(task.values, task.facts["times"], task.places[0])
    )
    return join(
        row(_held_out(scene), _past_the_end(scene)),
        card(
            _("The whole series. The model never trains on the tinted end."),
            scene.chart("series", whole, 90, _("The whole series")),
        ),
    )


def forecast_belt(scene: Scene) -> Html:
    text, problem = typed_input(scene)
    inspection = try_input(scene, text)
    answer = tag("b", f"→ {format_number(inspection.reading.answers[0, 0], 5)}")
    controls = bar(input_box(scene, _("Latest values")), answer, belt_controls(inspection))
    return join(controls, problem, belt(scene, inspection))


def _held_out(scene: Scene) -> Html:
    task, count = scene.task, len(scene.task.scored)
    first = scene.number("first", 1, max(count - IN_VIEW + 1, 1))
    rows = np.arange(first - 1, min(first - 1 + IN_VIEW, count))
    places = task.places[rows]
    outputs = scene.network.forward(task.scored.batch(rows)).outputs[0]
    forecasts = task.scales.following(task.windows(places), outputs)
    last = task.table[places - 1, 0]
    chart = forecast_chart(places, task.facts["times"], task.values[places], forecasts, last)
    title = _("Held-out values, each forecast one value ahead")
    reads = _("Each forecast reads the {count} true values before it.", count=task.train.x.longest)
    also = _("It also reads these columns: {names}.", names=listing(task.inputs))
    return card(
        title,
        scene.chart("forecast", chart, HEIGHT, title),
        count > IN_VIEW
        and bar(slider(_("First held-out value in view"), "first", first, 1, count - IN_VIEW + 1)),
        note(reads, bool(task.inputs) and tag("span", " ", also)),
    )


def _past_the_end(scene: Scene) -> Html:
    """The horizon is picked here, and not in the sidebar, because it needs no new training."""
    task, title = scene.task, _("The forecast past the end of the series")
    horizon = scene.number("ahead", 1, MAX_HORIZON, scene.settings.horizon)
    box = number_box(_("Horizon"), "ahead", horizon, 1, MAX_HORIZON)
    is_quick = horizon * task.train.x.longest * scene.settings.hidden <= QUICK_WORK
    if scene.playing and not is_quick:
        return card(title, note(_("So long a forecast is drawn once training stops.")), bar(box))
    keep = scene.remember if is_quick else scene.later
    outlook = keep(
        ("outlook", scene.place, horizon), partial(scene.learner.forecast, horizon, scene.snapshot)
    )
    if outlook is None:
        return card(title, note(_("Forecasting…")), bar(box))
    chart = outlook_chart(task.values, task.facts["times"], outlook)
    following = _("Next value: {value}", value=format_number(outlook.values[0], 5))
    return card(
        title,
        scene.chart("outlook", chart, HEIGHT, title),
        bar(box, tag("b", following), _download(outlook)),
        note(tag("span", " ".join(outlook.notes))),
    )


def _download(outlook: Outlook) -> Html:
    """The link holds the file itself, so it is always the forecast that is drawn."""
    address = f"data:text/csv;base64,{b64encode(outlook.as_csv()).decode()}"
    return tag(
        "a",
        _("Download as CSV"),
        href=address,
        download="forecast.csv",
        style="color:var(--accent)",
    )
