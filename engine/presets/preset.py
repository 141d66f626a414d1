"""A preset: named settings for a task, with a sentence on what to look for."""

from dataclasses import dataclass
from typing import Any

from ..data.source import Source
from ..learning import Task
from ..messages import GatelabError, _, listing, shorten
from ..settings import Settings

# These shape the data, and only some tasks read each of them.
TEXT_SETTINGS = ("corpus", "language", "columns", "tokens", "embeddings")
SIZE_SETTINGS = ("samples", "length", "features", "threshold")


@dataclass(frozen=True)
class Preset:
    name: str
    title: str  # marked with N_, like `about`
    about: str
    task: type[Task]
    kind: type[Settings]
    values: dict[str, Any]  # where it departs from the defaults of `kind`
    goal: float | None = None  # the score at which a run counts as having learnt the task

    def settings(self, /, **changes: Any) -> Any:
        usual = self.kind().changed(self.values)
        settings = usual.changed(changes)
        for name in changes:
            if not self.uses(name) and getattr(settings, name) != getattr(usual, name):
                raise GatelabError(
                    _(
                        "The preset {preset} does not use the setting {name}. Leave it out.",
                        preset=self.name,
                        name=name,
                    )
                )
        if settings.corpus is not None and settings.corpus not in self.task.corpora:
            raise GatelabError(
                _(
                    "There is no shipped data “{corpus}”. Choose from: {names}.",
                    corpus=shorten(settings.corpus),
                    names=listing(self.task.corpora),
                )
            )
        return settings

    def uses(self, name: str) -> bool:
        if name == "gate_penalty":
            return bool(getattr(self.task, "penalised", ()))
        if name in TEXT_SETTINGS + SIZE_SETTINGS:
            return name in self.task.data_settings
        return name in self.kind.model_fields

    def make_task(
        self, settings: Settings, data: Source | None = None, test: Source | None = None
    ) -> Task:
        if (data or test) and not self.task.takes_files:
            raise GatelabError(
                _("The preset {preset} makes its own data and reads no file.", preset=self.name)
            )
        return self.task.make(settings, data, test)
