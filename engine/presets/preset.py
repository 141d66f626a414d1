"""A preset: named settings for a task, with a sentence on what to look for."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from ..data.source import Source
from ..learning import Learner, Task
from ..messages import GatelabError, _, listing, shorten
from ..settings import DataSettings, Settings, combined


class Model(NamedTuple):
    learner: type[Learner]
    settings: type[Settings]


@dataclass(frozen=True)
class Preset:
    name: str
    title: str  # marked with N_, like `about`
    about: str
    task: type[Task]
    model: Model
    values: dict[str, Any]  # where it departs from the settings' defaults
    goal: float | None = None  # the score at which a run counts as having learnt the task
    advice: str | None = None  # for a preset that is meant to fail: what it takes to learn

    @cached_property
    def unread(self) -> frozenset[str]:
        """The settings that neither its task nor its model reads."""
        of_data = set(DataSettings.model_fields) - {"seed", *self.task.data_settings}
        return frozenset(of_data | self.model.learner.unread_settings(self.task))

    @property
    def kind(self) -> type[Settings]:
        """The class of its settings."""
        return combined(self.model.settings, self.unread)

    @property
    def usual_rate(self) -> float:
        return self.values.get("lr", self.model.settings.model_fields["lr"].default)

    def settings(self, /, **changes: Any) -> Any:
        self._refuse_unread(changes)
        read = {name: value for name, value in changes.items() if name not in self.unread}
        settings: Any = self.kind().changed(self.values | read)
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
        return name in self.kind.model_fields

    def make_task(
        self, settings: Any, data: Source | None = None, test: Source | None = None
    ) -> Task:
        if (data or test) and not self.task.takes_files:
            raise GatelabError(
                _("The preset {preset} makes its own data and reads no file.", preset=self.name)
            )
        data, test = (file and replace(file, encoding=settings.encoding) for file in (data, test))
        return self.task.make(settings, data, test)

    def _refuse_unread(self, changes: Mapping[str, Any]) -> None:
        """Unless it is given at its default, which changes nothing."""
        for name in self.unread.intersection(changes):
            usual = combined(self.model.settings, frozenset())()
            if usual.changed({name: changes[name]}) != usual:
                raise GatelabError(
                    _(
                        "The preset {preset} does not use the setting {name}. Leave it out.",
                        preset=self.name,
                        name=name,
                    )
                )
