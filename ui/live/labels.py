"""The words that the browser puts together by itself. It fills their {placeholders}."""

from gatelab.engine.messages import _


def chart_labels() -> dict[str, str]:
    return {
        "svg": _("Save as SVG"),
        "png": _("Save as PNG"),
        "table": _("Table"),
        "close": _("Close"),
        "name": _("name"),
        "value": _("value"),
        "series": _("{name}: starts at {first}, ends at {last}, and lies from {low} to {high}."),
        "level": _("{name}: {first}."),
        "bars": _("{name}: highest at {highest} ({high}), lowest at {lowest} ({low})."),
        "grid": _("{rows} rows by {columns} columns, with values from {low} to {high}."),
        "texts": _("It shows {count} labels, among them: {texts}."),
        "empty": _("There is nothing to show yet."),
        "cut": _("Only the first {count} rows are shown."),
        "keys": _("The arrow keys pick a place in it."),
    }
