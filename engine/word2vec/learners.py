"""Which model gives a run its word vectors."""

from typing import Any

from ..learning import Learner
from .counts import Counts
from .model import Word2Vec
from .pretrained import FixedVectors


class VectorLearner(Learner):
    """Makes the one that the task and the `model` setting call for."""

    def __new__(cls, task: Any, settings: Any) -> Any:
        if not task.is_trainable:
            return FixedVectors(task, settings)
        return (Counts if settings.model == "counts" else Word2Vec)(task, settings)
