"""One unit, and tasks that each give one of its gates something to do."""

from ..messages import N_
from ..tasks.counting import Counter
from ..tasks.fruit import Because, Durian
from .models import RECURRENT
from .preset import Preset

ONE_UNIT = {"hidden": 1, "lr": 0.03}

PRESETS = [
    Preset(
        "durian",
        N_("Apples and durian"),
        N_("Name the latest fruit. Watch the forget and input gates when a new fruit arrives."),
        Durian,
        RECURRENT,
        ONE_UNIT | {"length": 24, "steps": 500, "decay": False, "gate_penalty": 0.03},
        goal=0.99,
    ),
    Preset(
        "because",
        N_("Because (the output gate)"),
        N_("The fruit is asked for only at “because”. Watch the output gate there and elsewhere."),
        Because,
        RECURRENT,
        ONE_UNIT | {"length": 24, "steps": 1000, "decay": False, "gate_penalty": 0.03},
        goal=0.99,
    ),
    Preset(
        "counter",
        N_("Counter"),
        N_("Is the count of ups and downs above or below zero? Compare the belt with the count."),
        Counter,
        RECURRENT,
        ONE_UNIT | {"length": 20, "steps": 600},
        goal=0.99,
    ),
]
