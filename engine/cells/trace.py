"""The trace: every named value of a cell over time, for the backward pass and the charts alike."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..compiler import Array
from .forces import Forces


@dataclass(eq=False)
class Trace:
    """`trace.h` is h at every timestep, T x H x B, and so for each value, `h_prev` and `x`.

    A backward pass adds the gradients: `dh`, `dh_prev`, each sum's `da_…`, and `dx`.
    """

    joined: Array  # see time_loop.py for these two
    values: Array
    places: Mapping[str, Any]  # of each name in `values`
    lengths: Array | None  # where the sequences are padded
    forces: Forces | None
    gradients: dict[str, Array] = field(default_factory=dict)

    def __getattr__(self, name: str) -> Array:
        if name in vars(self).get("places", ()):
            return self.values[self.places[name]]
        if name in vars(self).get("gradients", ()):
            return self.gradients[name]
        raise AttributeError(f"no value {name!r}; gradients exist only after a backward pass")

    @property
    def x(self) -> Array:
        return self.joined[:, : -1 - self.values.shape[2]]

    def final(self, name: str) -> Array:
        """A value at each sequence's own last timestep, H x B."""
        values = getattr(self, name)
        if self.lengths is None:
            return values[-1]
        return values[self.lengths - 1, :, np.arange(len(self.lengths))].T

    def add_at_final(self, total: Array, amount: Array) -> None:
        """The reverse of `final`: adds H x B to T x H x B."""
        if self.lengths is None:
            total[-1] += amount
        else:
            total[self.lengths - 1, :, np.arange(len(self.lengths))] += amount.T
