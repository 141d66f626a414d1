"""PyTorch's modules and state dicts. PyTorch itself is imported only to open one of its files."""

import io
import json
import re
import zipfile
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError

from ..data.source import Source
from ..messages import N_, GatelabError, _, listing, shorten
from ..run import Run
from ..run_file import metadata_of
from .model import Weights, imported_run, refusal

OF_A_CELL = re.compile(r"(.*?)\.?((?:weight|bias)_(?:ih|hh)_l\d+(?:_reverse)?)")
OUR_NAMES = {"rnn", "decoder", "head", "start", "embedding", "decoder_embedding"}
TAKEN = {
    "RNN",
    "GRU",
    "LSTM",
    "Linear",
    "Embedding",
    "Dropout",
    "Identity",
    "Softmax",
    "LogSoftmax",
}
ASSUMED = N_(
    "Weights do not say how they were used. gatelab takes the head to read the last state of each "
    "direction, and a plain RNN to use tanh."
)
MOST_UNPACKED_MB = 200
PICKLED = (b"PK\x03\x04", b"\x80\x02\x8a")  # how the files of torch.save begin


def from_torch(
    rnn: Any,
    head: Any = None,
    embedding: Any = None,
    *,
    every_step: bool = False,
    words: Sequence[str] | None = None,
    labels: Sequence[str] | None = None,
) -> Run:
    """From a torch.nn.RNN, GRU or LSTM and its parts, or a module or state dict that holds them."""
    weights: Weights = {}
    for name, part in {"rnn": rnn, "head": head, "embedding": embedding}.items():
        if part is not None:
            weights |= {f"{name}.{key}": _as_array(w) for key, w in _state_dict(part).items()}
    facts = {"shape": "every" if every_step else "last", "words": words, "labels": labels}
    return imported_run(_renamed(weights), facts)


def from_safetensors(source: Source) -> Run:
    """A state dict. gatelab's own export also says what the model reads and answers."""
    if source.content.startswith(PICKLED):
        raise GatelabError(
            _(
                "{name} looks like a file of torch.save, which can hold code. Convert it first: "
                "gatelab import FILE --out run.safetensors",
                name=source.name,
            )
        )
    try:
        weights = safetensors.numpy.load(source.content)
        facts = dict(json.loads(metadata_of(source.content).get("gatelab_model", "{}")))
    except (SafetensorError, ValueError, LookupError, TypeError) as error:
        raise GatelabError(
            _("Cannot read {name} as safetensors of float16, 32 or 64.", name=source.name)
        ) from error
    is_ours = {key.split(".")[0] for key in weights} <= OUR_NAMES and "head.weight" in weights
    notes = {"notes": [] if facts else [ASSUMED]}
    return imported_run(weights if is_ours else _renamed(weights), facts | notes)


def from_torch_file(source: Source) -> Run:
    """A state dict that torch.save wrote, alone or in a checkpoint. No code in it is run."""
    content = io.BytesIO(source.content)
    try:
        if zipfile.is_zipfile(content) and _unpacked_bytes(content) > MOST_UNPACKED_MB * 1e6:
            raise OverflowError(f"over {MOST_UNPACKED_MB} MB")
        import torch

        saved = torch.load(io.BytesIO(source.content), map_location="cpu", weights_only=True)
        holders = [saved, *(each for each in saved.values() if isinstance(each, Mapping))]
        found = next((d for d in holders if any(OF_A_CELL.fullmatch(str(k)) for k in d)), saved)
        weights = {str(key): _as_array(value) for key, value in found.items()}
    except ImportError:
        raise GatelabError(
            _("Only PyTorch can open {name}. Install it, or use safetensors.", name=source.name)
        ) from None
    except Exception as error:  # PyTorch raises many kinds
        raise GatelabError(
            _(
                "Cannot read {name} as a state dict ({why}). Save one with "
                "torch.save(model.state_dict(), path).",
                name=source.name,
                why=shorten(str(error)),
            )
        ) from error
    return imported_run(_renamed(weights), {"notes": [ASSUMED]})


def _unpacked_bytes(content: io.BytesIO) -> int:
    with zipfile.ZipFile(content) as archive:
        return sum(member.file_size for member in archive.infolist())


def _state_dict(part: Any) -> Mapping[str, Any]:
    """A module also tells what its weights do not."""
    if isinstance(part, Mapping):
        return part
    if not hasattr(part, "state_dict"):
        raise refusal(type(part).__name__)
    for module in part.modules():
        kinds = {kind.__name__ for kind in type(module).__mro__}
        if not kinds & TAKEN and not list(module.children()):
            raise refusal(type(module).__name__)
        for option, usual in {"nonlinearity": "tanh", "proj_size": 0, "max_norm": None}.items():
            if getattr(module, option, usual) != usual:
                raise refusal(f"{option}={getattr(module, option)}")
    return part.state_dict()


def _as_array(weights: Any) -> np.ndarray:
    return np.asarray(weights.detach().cpu().double() if hasattr(weights, "detach") else weights)


def _renamed(weights: Weights) -> Weights:
    """Finds the cell, the head and the embedding by their shapes, whatever they are called."""
    found = {key: match for key in weights if (match := OF_A_CELL.fullmatch(key))}
    owners = sorted({match[1] for match in found.values()})
    if len(owners) != 1:
        several = _("several recurrent modules ({names})", names=listing(owners))
        raise refusal(several if owners else _("a model with no recurrent layer"))
    named = {f"rnn.{match[2]}": weights[key] for key, match in found.items()}
    rest = {key: weights[key] for key in weights if key not in found}
    reads = named.get("rnn.weight_ih_l0", np.zeros(0)).shape[1:]
    for key in [key for key in rest if key.endswith("weight") and rest[key].ndim == 2]:
        bias = key.removesuffix("weight") + "bias"
        is_table = bias not in rest and rest[key].shape[1:] == reads and not key.startswith("head.")
        part = "embedding" if is_table and "embedding.weight" not in named else "head"
        if f"{part}.weight" in named:
            raise refusal(_("a second linear layer ({name})", name=shorten(key)))
        named[f"{part}.weight"] = rest.pop(key)
        if bias in rest:
            named["head.bias"] = rest.pop(bias)
    if rest:
        raise refusal(listing(rest, 5))
    return named
