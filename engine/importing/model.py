"""From weights under gatelab's export names to a run. The other files here find those names."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..batches import Blueprint
from ..cells import CELLS
from ..learning import Array
from ..messages import GatelabError, _, listing
from ..networks.pytorch import load_state_dict
from ..presets import PRESETS
from ..run import Run
from ..tasks.imported import Imported

PRESET = "arrays"
Weights = dict[str, Array]


def refusal(what: str) -> GatelabError:
    return GatelabError(
        _(
            "gatelab cannot represent this: {what}. It takes an optional embedding, then layers of "
            "one RNN (with tanh), GRU or LSTM, then at most one linear head.",
            what=what,
        )
    )


def imported_run(weights: Weights, facts: dict[str, Any]) -> Run:
    """`facts` may give the "shape", the "words" and "labels", their separators, and "notes"."""
    facts = {key: value for key, value in facts.items() if value is not None}
    try:
        settings, plan = _design(weights, facts)
        words = _names(facts.pop("words", ()), plan.inputs) if plan.symbols else ()
        labels = () if plan.numeric else _names(facts.pop("labels", ()), plan.outputs)
        task = Imported.of(plan, words, labels, facts)
        run = Run(PRESETS[PRESET], PRESETS[PRESET].kind().changed(settings), task, begin=False)
        load_state_dict(run.learner.network, weights)
    except GatelabError:
        raise
    except (ValueError, LookupError, TypeError, ZeroDivisionError) as error:
        raise GatelabError(
            _("The model's weights do not fit together: {why}.", why=error)
        ) from error
    if not np.isfinite(run.learner.state).all():
        raise GatelabError(_("Some of the model's weights are not finite numbers."))
    run.finish_import()
    return run


def _design(weights: Weights, facts: dict[str, Any]) -> tuple[dict[str, Any], Blueprint]:
    """The settings and the blueprint that the shapes of the weights imply."""
    (rows, hidden), inputs = weights["rnn.weight_hh_l0"].shape, weights["rnn.weight_ih_l0"].shape[1]
    cells = {len(cell.pytorch_order[0]): name for name, cell in CELLS.items() if cell.pytorch_order}
    if rows / hidden not in cells:
        raise refusal(_("a cell of {count:g} sums for each unit", count=rows / hidden))
    is_both_ways = "rnn.weight_hh_l0_reverse" in weights
    if "head.weight" not in weights:
        facts["is_headless"] = True
        weights["head.weight"] = np.zeros((1, hidden * (1 + is_both_ways)))
    table = weights.get("embedding.weight", weights.get("decoder_embedding.weight"))
    settings = {
        "cell": cells[rows // hidden],
        "hidden": hidden,
        "layers": sum(bool(re.fullmatch(r"rnn\.weight_hh_l\d+", key)) for key in weights),
        "bidirectional": is_both_ways,
        "embedding_size": 0 if table is None else table.shape[1],
        "optimizer": "sgd",  # which keeps nothing beside the weights
    }
    shape: Any = facts.get("shape", "last")
    symbols, outputs = bool(facts.get("words")), len(weights["head.weight"])
    if "embedding.weight" in weights:
        inputs, symbols = len(weights["embedding.weight"]), True
    if "start.weight" in weights:
        shape, inputs = "generate", weights["start.weight"].shape[1]
    elif "decoder.weight_hh_l0" in weights:
        shape, symbols = "translate", True
        settings["attention"] = weights["head.weight"].shape[1] > hidden * (1 + is_both_ways)
    elif shape not in ("last", "every", "next") or (shape == "next" and inputs != outputs):
        raise ValueError(f"shape {shape}")
    return settings, Blueprint(shape, inputs, symbols, outputs, numeric=outputs == 1)


def _names(given: Sequence[Any], count: int) -> list[str]:
    """Without names, symbols and classes go by their numbers."""
    if len(given) not in (0, count):
        raise GatelabError(
            _(
                "The model needs {count:,} names here, and got {got:,}: {names}.",
                count=count,
                got=len(given),
                names=listing(given, 5),
            )
        )
    return [str(name) for name in (given if len(given) else range(count))]
