"""Pick a shape of network, see its wiring, train it and try it."""

import math
from typing import Any

from gatelab.engine.messages import _
from gatelab.ui.boards.architectures import OWN, board
from gatelab.ui.sidebar import TRAINING, Sidebar

sidebar = Sidebar("architectures")
task: Any = sidebar.preset.task
loaded = sidebar.state.choice.saved
is_imported = loaded and math.isnan(loaded.history[0].loss)  # it came with no data to train on
if not is_imported:
    is_own = sidebar.preset.name == OWN
    sidebar.settings("language", *["attention"] * (not is_own), "cell", "hidden", "layers")
    sidebar.settings(*["bidirectional"] * (task.shape != "generate"), "truncate")
    sizes = () if is_own else ("embedding_size", "length", "samples")
    sidebar.settings("lr", *TRAINING, "dropout", *sizes, fold=_("More settings"))
sidebar.show(board)
