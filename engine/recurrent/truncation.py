"""Truncated backpropagation through time: the state goes on, but the gradient stops."""

from typing import Annotated, Any

import numpy as np
from pydantic import Field

from ..batches import Batch
from ..learning import Array
from ..messages import N_, GatelabError, _
from ..networks.network import Network
from ..networks.settings import RecurrentSettings
from ..settings import setting
from ..tasks.base import SequenceTask
from .learner import RecurrentLearner


class TruncationSettings(RecurrentSettings):
    truncate: Annotated[int, Field(ge=1, le=1000)] | None = setting(
        None,
        N_("Truncate the gradient"),
        N_("How many timesteps the gradient goes back. The state is carried on. Unset, all."),
        json_schema_extra={"unset": N_("never")},
    )


class TruncatingLearner(RecurrentLearner):
    """Each sequence is read whole, and the backward pass is cut every `truncate` timesteps."""

    settings: TruncationSettings

    def build_network(self, dtype: Any) -> Network:
        network = super().build_network(dtype)
        for cell in network.stack.cells().values():
            cell.truncate = self.settings.truncate
        return network


class StreamLearner(TruncatingLearner):
    """With `truncate`, a running text is read from end to end, as a batch of long streams.

    Each update reads the next few symbols of every stream, from the states that the update
    before left. So the model may remember far more than the gradient ever reaches.
    """

    fewest_watched = 60  # each is a long row

    def __init__(self, task: SequenceTask, settings: Any, dtype: Any = np.float32):
        if settings.truncate and settings.truncate > settings.length:
            raise GatelabError(
                _(
                    "The gradient cannot go back further than the length, {length}. "
                    "Truncate it sooner, or raise the length.",
                    length=settings.length,
                )
            )
        self.text = task.train.x.values
        self.stretch = min(settings.truncate or settings.length, len(self.text) - 1)
        self.streams = min(settings.batch, (len(self.text) - 1) // self.stretch)
        self.share_of_a_row = (settings.truncate or settings.length) / settings.length
        super().__init__(task, settings, dtype)

    def carried_shape(self) -> tuple[int, ...]:
        settings, states = self.settings, self.network.cell.about.states
        is_carried = settings.truncate is not None
        return settings.layers * is_carried, len(states), settings.hidden, self.streams

    def batch_at(self, step: int) -> Batch:
        if not self.settings.truncate:
            return super().batch_at(step)
        length = (len(self.text) - 1) // self.streams  # of each stream
        begin = step % (length // self.stretch) * self.stretch
        places = np.arange(begin, begin + self.stretch)[:, None] + length * np.arange(self.streams)
        start: Array | None = self.carried if begin else None  # each epoch starts afresh
        return Batch(self.text[places], None, self.text[places + 1], start)


class WordLearner(StreamLearner):
    fewest_watched = 20

    def prepare(self) -> None:
        """Most words come up in few batches, so they start far enough apart to be told at once."""
        for table in self.network.tables:
            table.W *= 4
