"""A network's weights under PyTorch's names."""

from collections.abc import Iterator

import numpy as np

from ..cells import Cell
from ..learning import Array
from ..messages import GatelabError, _
from .network import Network, Part

PARTS = {"W": "weight", "b": "bias"}


def state_dict(network: Network) -> dict[str, Array]:
    """Keys under `rnn.` and `decoder.` load into PyTorch's cell of that name; those under `head.`
    and `start.` into Linear; those under `embedding.` and `decoder_embedding.` into Embedding.
    """
    weights: dict[str, Array] = {}
    for key, part in _keyed(network):
        if isinstance(part, Cell):
            parts = cell_weights(part, part.W)
        else:
            parts = {PARTS[letter]: w for letter, w in part.named(part.W).items()}
        weights |= {key.format(name): np.ascontiguousarray(w) for name, w in parts.items()}
    return weights


def load_state_dict(network: Network, weights: dict[str, Array]) -> None:
    """The reverse. A bias may be missing, and a sum's two biases are added."""
    wanted = state_dict(network)
    for key, given in weights.items():
        if key not in wanted or given.shape != wanted[key].shape:
            raise ValueError(f"{key} {given.shape}")
    if missing := [key for key in wanted if key not in weights and "bias" not in key]:
        raise ValueError(f"no {missing[0]}")
    network.weights[:] = 0
    for key, part in _keyed(network):
        named = part.named(part.W)
        if not isinstance(part, Cell):
            for letter in named:
                named[letter] += weights.get(key.format(PARTS[letter]), 0)
            continue
        for side, letter, order in zip(("ih", "hh"), "WU", part.pytorch_order):
            for kind, ours in (("weight", letter), ("bias", "b")):
                given = weights.get(key.format(f"{kind}_{side}"), np.zeros(len(order)))
                for name, rows in zip(order, np.split(given, len(order))):
                    named[f"{ours}_{name}"] += rows


def _keyed(network: Network) -> Iterator[tuple[str, Part]]:
    """Each part, with the pattern of its keys."""
    for name, part in network.parts.items():
        if isinstance(part, Cell):
            *owner, layer, direction = name.split(".")
            module = "decoder" if owner and network.plan.shape == "translate" else "rnn"
            suffix = f"_l{int(layer[-1]) - 1}" + "_reverse" * (direction == "backward")
            yield f"{module}.{{}}{suffix}", part
        else:
            yield name.replace(".", "_") + ".{}", part


def cell_weights(cell: Cell, W: Array) -> dict[str, Array]:
    """PyTorch adds two biases where one would do. The second is 0, unless its sum reads no x."""
    if not cell.pytorch_order:
        raise GatelabError(
            _("PyTorch has no cell like {cell}, so this run cannot be exported.", cell=cell.title)
        )
    named = cell.named(W)
    of_x, of_h = cell.pytorch_order
    return {
        "weight_ih": np.concatenate([named[f"W_{name}"] for name in of_x]),
        "weight_hh": np.concatenate([named[f"U_{name}"] for name in of_h]),
        "bias_ih": np.concatenate([named[f"b_{name}"] for name in of_x]),
        "bias_hh": np.concatenate([named[f"b_{name}"] * (name not in of_x) for name in of_h]),
    }
