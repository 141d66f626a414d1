"""What a user has chosen on one page."""

from dataclasses import dataclass, field
from typing import Any

from gatelab.engine.data.source import Source
from gatelab.engine.learning import Task
from gatelab.engine.presets import PRESETS
from gatelab.engine.run import Run

MAX_VIEW_KEYS = 40
MAX_VIEW_TEXT = 20_000

View = dict[str, str | int | float | bool]  # what the live panel's controls have set


@dataclass(frozen=True)
class Choice:
    preset: str
    # Where it departs from the preset. A key like "2.cell" is for the second contestant of a race.
    changes: dict[str, Any] = field(default_factory=dict)
    data: Source | None = None
    test: Source | None = None
    saved: tuple[Task, Any] | None = None  # the data of a loaded run, and that run's settings

    def settings(self, group: str = "", **usual: Any) -> Any:
        """The preset's settings, then `usual`, then the user's changes for all and for a group."""
        common = {key: value for key, value in self.changes.items() if "." not in key}
        prefix = f"{group}."
        own = {k.removeprefix(prefix): v for k, v in self.changes.items() if k.startswith(prefix)}
        return PRESETS[self.preset].settings(**(usual | common | own))

    @property
    def has_own_data(self) -> bool:
        return bool(self.data or self.test or (self.saved and self.saved[0].from_file))


def changes_of(run: Run) -> dict[str, Any]:
    """Where a run's settings depart from its preset's."""
    usual = run.preset.settings().model_dump()
    return {
        name: value for name, value in run.settings.model_dump().items() if value != usual[name]
    }
