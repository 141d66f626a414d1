"""The presets of the first page."""

from ..messages import N_
from ..tasks.sum_threshold import SumThreshold
from .models import RECURRENT
from .preset import Preset

PRESETS = [
    Preset(
        "sum-threshold",
        N_("Sum threshold"),
        N_("Is the total above the threshold? Watch one unit's belt turn into a running sum."),
        SumThreshold,
        RECURRENT,
        {"lr": 0.02, "batch": 64, "steps": 4000},
        goal=0.95,
    ),
    Preset(
        "one-sample",
        N_("One sample (classic tutorial)"),
        N_("The classic tutorial trains on one sample. Compare its loss with its held-out score."),
        SumThreshold,
        RECURRENT,
        {
            "samples": 1,
            "batch": 1,
            "steps": 500,
            "optimizer": "sgd",
            "decay": False,
            "clip": 5,
            "clip_by": "entry",
            "init": "normal",
            "forget_bias": 0,
        },
        goal=0.95,
        advice=N_(
            "More samples alone are not enough. Try 20,000 samples with Adam and a batch size "
            "of 64."
        ),
    ),
]
