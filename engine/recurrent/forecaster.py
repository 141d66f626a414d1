"""A recurrent network that learns a series, and can be asked what comes after its end."""

from typing import Annotated

import numpy as np
from pydantic import Field

from ..batches import Batch
from ..learning import Array
from ..messages import N_
from ..networks.settings import RecurrentSettings
from ..settings import setting
from ..tasks.forecast import Forecast
from ..tasks.outlook import Outlook
from .learner import RecurrentLearner
from .limits import evaluation_rows

MAX_HORIZON = 1000


class ForecastSettings(RecurrentSettings):
    length: Annotated[int, Field(ge=1, le=1000)] | None = setting(
        None,
        N_("Length"),
        N_("How many values each forecast reads. Unset, it is 14, or enough to hold one season."),
    )
    horizon: int = setting(
        12,
        N_("Horizon"),
        N_("How many values to forecast past the end of the series."),
        ge=1,
        le=MAX_HORIZON,
    )


class Forecaster(RecurrentLearner):
    task: Forecast
    settings: ForecastSettings

    def prepare(self) -> None:
        """Start from the answer "no change", so that training only has to improve on that."""
        self.network.head.W *= 0.01

    @np.errstate(all="ignore")  # a diverged model may overflow
    def forecast(self, horizon: int | None = None, snapshot: Array | None = None) -> Outlook:
        settings = self.settings.changed({} if horizon is None else {"horizon": horizon})
        network, size = self.network_at(snapshot), evaluation_rows(self.task, settings)

        def predict(x: Array) -> Array:
            chunks = (x[k : k + size].transpose(1, 2, 0) for k in range(0, len(x), size))
            batches = (Batch(chunk, None, np.zeros(0)) for chunk in chunks)
            return np.concatenate([network.forward(batch).outputs[0] for batch in batches])

        return self.task.look_ahead(predict, settings.horizon)
