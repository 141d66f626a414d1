"""Keras's models, read through their layers' own methods. Keras itself is never imported."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from ..learning import Array
from ..messages import N_, _
from ..run import Run
from .model import Weights, imported_run, refusal

# For each of PyTorch's sums, its place among Keras's.
ORDERS = {"SimpleRNN": [0], "GRU": [1, 0, 2], "LSTM": [0, 1, 2, 3]}
USUAL = {
    "activation": "tanh",
    "recurrent_activation": "sigmoid",
    "reset_after": True,
    "stateful": False,
}
PASSIVE = ("InputLayer", "Dropout", "SpatialDropout1D", "GaussianNoise")  # outside training
WIDENED = N_("The narrower layers are filled up with units that stay at 0.")


def from_keras(
    model: Any, *, words: Sequence[str] | None = None, labels: Sequence[str] | None = None
) -> Run:
    """From a chain of layers: an Embedding or none, recurrent layers, and a Dense or none."""
    layers, weights = _chain(model), {}
    facts: dict[str, Any] = {"words": words, "labels": labels}
    if layers and _kind(layers[0]) == "Embedding":
        facts["pads_with_zero"] = layers[0].mask_zero
        weights["embedding.weight"] = layers.pop(0).get_weights()[0]
    recurrent = []
    while layers and _kind(layers[0]) in (*ORDERS, "Bidirectional"):
        recurrent.append(_directions(layers.pop(0)))
    if not recurrent:
        raise refusal(_kind(layers[0]) if layers else _("a model with no recurrent layer"))
    if len({(_kind(layer[0]), len(layer)) for layer in recurrent}) > 1:
        raise refusal(_("layers of different cells or directions"))

    hidden, below = max(cell.units for layer in recurrent for cell in layer), None
    for number, layer in enumerate(recurrent):
        for suffix, cell in zip((f"_l{number}", f"_l{number}_reverse"), layer):
            weights |= {f"rnn.{k}{suffix}": w for k, w in _cell(cell, hidden, below).items()}
        below = [cell.units for cell in layer]
    if layers:
        weights |= _head(layers, hidden, below or [])
    facts["shape"] = "every" if recurrent[-1][0].return_sequences else "last"
    facts["notes"] = [WIDENED] * any(c.units < hidden for layer in recurrent for c in layer)
    return imported_run(weights, facts)


def _kind(layer: Any) -> str:
    return type(layer).__name__


def _chain(model: Any) -> list[Any]:
    if not hasattr(model, "layers"):
        raise refusal(_kind(model))
    if not model.built:
        raise refusal(_("a model that has no weights yet"))
    layers = list(model.layers)
    if _kind(model) != "Sequential" and (
        _kind(model) != "Functional" or any(b.input is not a.output for a, b in pairwise(layers))
    ):
        raise refusal(_("a model that is not one chain of layers"))
    return [layer for layer in layers if _kind(layer) not in PASSIVE]


def _directions(layer: Any) -> list[Any]:
    both = _kind(layer) == "Bidirectional"
    cells = [layer.forward_layer, layer.backward_layer] if both else [layer]
    if both and layer.merge_mode != "concat":
        raise refusal(f"merge_mode={layer.merge_mode}")
    for is_backward, cell in enumerate(cells):
        if _kind(cell) not in ORDERS:
            raise refusal(_kind(cell))
        config = cell.get_config()
        for option, usual in (USUAL | {"go_backwards": bool(is_backward)}).items():
            if config.get(option, usual) != usual:
                raise refusal(f"{option}={config[option]}")
    return cells


def _cell(cell: Any, hidden: int, below: list[int] | None) -> Weights:
    """Keras keeps a column for each unit, where PyTorch keeps a row."""
    order = ORDERS[_kind(cell)]

    def as_rows(columns: Array) -> Array:
        sums = np.split(columns, len(order), axis=-1)
        return _widened(
            np.concatenate([sums[k] for k in order], -1), [cell.units] * len(sums), hidden
        ).T

    kernel, recurrent, *bias = map(as_rows, cell.get_weights())
    biases: Any = bias[0].reshape(len(kernel), -1).T if bias else []
    return {
        "weight_ih": _widened(kernel, below, hidden) if below else kernel,
        "weight_hh": _widened(recurrent, [cell.units], hidden),
        **dict(zip(("bias_ih", "bias_hh"), biases)),
    }


def _head(layers: list[Any], hidden: int, below: list[int]) -> Weights:
    dense, *rest = layers
    dense = dense.layer if _kind(dense) == "TimeDistributed" else dense
    if _kind(dense) != "Dense":
        raise refusal(_kind(dense))
    squash = dense.get_config()["activation"]
    if rest and squash == "linear" and _kind(rest[0]) in ("Activation", "Softmax"):
        squash = rest.pop(0).get_config().get("activation", "softmax")
    if rest:
        raise refusal(_("a further layer ({name})", name=_kind(rest[0])))
    kernel, bias = [*dense.get_weights(), np.zeros(dense.units)][:2]
    if (squash, dense.units) == ("sigmoid", 1):  # σ(a) is the softmax of 0 and a
        kernel, bias = np.hstack([0 * kernel, kernel]), np.append(0, bias)
    elif squash != "linear" and (squash != "softmax" or dense.units == 1):
        raise refusal(f"Dense({dense.units}, activation={squash})")
    return {"head.weight": _widened(kernel.T, below, hidden), "head.bias": bias}


def _widened(columns: Array, widths: list[int], hidden: int) -> Array:
    """Each group of columns filled up to `hidden` with zeros. A unit of zeros does nothing."""
    groups = np.split(columns, np.cumsum(widths)[:-1], axis=-1)
    before = [(0, 0)] * (columns.ndim - 1)
    return np.concatenate([np.pad(g, [*before, (0, hidden - g.shape[-1])]) for g in groups], -1)
