"""What a user has chosen on one page."""

from dataclasses import dataclass, field
from typing import Any

from gatelab.engine.presets import PRESETS
from gatelab.engine.run import Run
from gatelab.ui.recipes import Recipe
from gatelab.ui.storage import Upload

MAX_VIEW_KEYS = 40
MAX_VIEW_TEXT = 20_000

View = dict[str, str | int | float | bool]  # what the live panel's controls have set


@dataclass(frozen=True)
class Choice:
    preset: str
    # Where it departs from the preset. A key like "2.cell" is for the second contestant of a race.
    changes: dict[str, Any] = field(default_factory=dict)
    data: Upload | None = None
    test: Upload | None = None
    saved: Recipe | None = None  # a loaded run

    def settings(self, group: str = "", **usual: Any) -> Any:
        """The preset's settings, then `usual`, then the user's changes for all and for a group."""
        common = {key: value for key, value in self.changes.items() if "." not in key}
        prefix = f"{group}."
        own = {k.removeprefix(prefix): v for k, v in self.changes.items() if k.startswith(prefix)}
        return PRESETS[self.preset].settings(**(usual | common | own))

    @property
    def has_own_data(self) -> bool:
        return bool(self.data or self.test or (self.saved and self.saved.task.from_file))

    @property
    def own(self) -> str:
        """A name for the user's files in the address. It means something to their browser alone."""
        if not self.has_own_data:
            return ""
        return f"{hash((self.data, self.test, self.saved and self.saved.task)) % 16**8:08x}"


def changes_of(run: Run) -> dict[str, Any]:
    return departures(run.preset.name, run.settings)


def departures(preset: str, settings: Any) -> dict[str, Any]:
    """Where some settings depart from their preset's."""
    usual = PRESETS[preset].settings().model_dump()
    return {name: value for name, value in settings.model_dump().items() if value != usual[name]}
