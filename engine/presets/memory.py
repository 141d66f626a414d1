"""The presets of the memory race."""

from ..messages import N_
from ..tasks.memory import Adding, FirstSymbol
from .models import TRUNCATING
from .preset import Preset

PRESETS = [
    Preset(
        "adding",
        N_("Adding"),
        N_("Two of the numbers are marked. Keep them through all the others, and give their sum."),
        Adding,
        TRUNCATING,
        {"length": 20, "hidden": 16, "steps": 1500},
        goal=0.95,
    ),
    Preset(
        "first-symbol",
        N_("First symbol"),
        N_("Name the first symbol after a long run of distractors. The forget bias decides it."),
        FirstSymbol,
        TRUNCATING,
        {"length": 40, "hidden": 16, "steps": 500, "forget_bias": "chrono"},
        goal=0.95,
    ),
]
