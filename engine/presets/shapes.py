"""A preset or two for each shape of network."""

from ..messages import N_
from ..tasks.counting import ParityCounter
from ..tasks.digits import DigitCaption
from ..tasks.entailment import Entailment
from ..tasks.melody import Melody
from ..tasks.translations import Dates, Numbers, Reverse
from ..tasks.word_sense import WordSense
from .models import RECURRENT
from .preset import Preset

PRESETS = [
    Preset(
        "digit-caption",
        N_("One to many: digits"),
        N_("One image sets the first state, and the cell spells its name a letter at a time."),
        DigitCaption,
        RECURRENT,
        {"samples": 1437, "hidden": 48, "steps": 1500, "dropout": 0.3},
        goal=0.95,
    ),
    Preset(
        "melody",
        N_("One to many: melody"),
        N_(
            "One note starts a tune that the model has memorised. Raise the temperature to vary it."
        ),
        Melody,
        RECURRENT,
        {"hidden": 16, "lr": 0.02, "steps": 300},
        goal=1.0,
    ),
    Preset(
        "entailment",
        N_("Many to one: entailment"),
        N_("Does the second sentence follow from the first? Only the last state gives the answer."),
        Entailment,
        RECURRENT,
        {"hidden": 32, "lr": 0.02, "steps": 4000, "dropout": 0.4},
        goal=0.95,
    ),
    Preset(
        "word-sense",
        N_("Bidirectional: word sense"),
        N_("A word's sense is set by the word after it. Turn bidirectional off and compare."),
        WordSense,
        RECURRENT,
        # One layer needs far less, but two and three must learn too, or depth gets the blame.
        {"bidirectional": True, "length": 10, "lr": 0.005, "steps": 2000},
        goal=0.99,
    ),
    Preset(
        "depth",
        N_("Stacked: two layers"),
        N_(
            "An odd number of 1s adds one, and an even number takes one away. Is the count "
            "above 0? See how the layers share the work, and whether the second one pays."
        ),
        ParityCounter,
        RECURRENT,
        {"layers": 2, "hidden": 6, "length": 16, "lr": 0.02, "steps": 600},
        goal=0.98,
    ),
    Preset(
        "numbers",
        N_("Encoder-decoder: numbers"),
        N_("English number words from 1 to 9,999 into Korean. The two lengths need not match."),
        Numbers,
        RECURRENT,
        {"hidden": 48, "steps": 3000, "dropout": 0.2},
        goal=0.99,
    ),
    Preset(
        "dates",
        N_("Encoder-decoder: dates"),
        N_("A date from 1900 to 2099 into ISO form. All of it must fit in the one vector."),
        Dates,
        RECURRENT,
        {"hidden": 48, "steps": 1500},
        goal=0.99,
    ),
    Preset(
        "reverse",
        N_("Encoder-decoder: reverse"),
        N_("Write digits backwards. Watch accuracy against length, then try more hidden units."),
        Reverse,
        RECURRENT,
        {"hidden": 24, "length": 12, "steps": 1500},
        goal=0.95,  # which so few units miss: that is the lesson
    ),
]
