"""A network's weights under PyTorch's names."""

import numpy as np

from ..cells import Cell
from ..learning import Array
from ..messages import GatelabError, _
from .dense import Embedding, Linear
from .network import Network


def state_dict(network: Network) -> dict[str, Array]:
    """Keys under `rnn.` and `decoder.` load into PyTorch's cell of that name; those under `head.`
    and `start.` into Linear; those under `embedding.` and `decoder_embedding.` into Embedding.
    """
    weights: dict[str, Array] = {}
    for name, part in network.parts.items():
        if isinstance(part, Linear):
            weights |= {f"{name}.weight": part.W[:, :-1], f"{name}.bias": part.W[:, -1]}
        elif isinstance(part, Embedding):
            weights[f"{name.replace('.', '_')}.weight"] = part.W
        else:
            *owner, layer, direction = name.split(".")
            module = "decoder" if owner and network.plan.shape == "translate" else "rnn"
            suffix = f"_l{int(layer[-1]) - 1}" + "_reverse" * (direction == "backward")
            weights |= {
                f"{module}.{key}{suffix}": w for key, w in cell_weights(part, part.W).items()
            }
    return {name: np.ascontiguousarray(array) for name, array in weights.items()}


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
