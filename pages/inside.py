"""Follow a sentence through a cell that was just trained, and overrule its gates."""

from gatelab.engine.messages import _
from gatelab.ui.boards.inside import board
from gatelab.ui.sidebar import TRAINING, Sidebar

sidebar = Sidebar("inside")
sidebar.settings("language", "cell", "hidden", "gate_penalty")
sidebar.settings("lr", *TRAINING, "length", "samples", fold=_("More settings"))
sidebar.show(board)
