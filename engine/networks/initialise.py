"""The weights that a network starts from."""

import numpy as np

from ..cells import Cell
from .dense import Embedding
from .network import Network


def initialise(network: Network, longest: int) -> None:
    """Fill the weights. `longest` is the longest sequence, which the chrono biases aim at."""
    settings = network.settings
    rng = np.random.default_rng([settings.seed, 1])
    for part in network.parts.values():
        for name, weights in part.named(part.W).items():
            if isinstance(part, Embedding):
                weights[:] = rng.normal(0, 0.1, weights.shape)
            elif settings.init == "normal":
                weights[:] = 0 if name.startswith("b") else rng.normal(0, 0.1, weights.shape)
            else:
                units = part.hidden if isinstance(part, Cell) else part.W.shape[1] - 1
                weights[:] = rng.uniform(-1, 1, weights.shape) / units**0.5
        if isinstance(part, Cell):
            _set_forget_bias(part, settings.forget_bias, longest, rng)


def _set_forget_bias(cell: Cell, bias: float | str, longest: int, rng: np.random.Generator) -> None:
    """Higher keeps more. It is for whichever gate keeps the belt's load, if the cell has one."""
    named = cell.named(cell.W)
    keep, write = (named.get(f"b_{cell.about.with_role(role)}") for role in ("keep", "write"))
    if keep is None:
        return
    if bias != "chrono":
        keep[:] = bias
        return
    # A gate at σ(log n) remembers for about n timesteps (Tallec and Ollivier, 2018).
    keep[:] = np.log(rng.uniform(1, max(longest - 1, 1), cell.hidden))
    if write is not None:
        write[:] = -keep
