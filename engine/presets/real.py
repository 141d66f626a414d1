"""The presets on real text and series. Each also trains on the user's own file."""

from ..messages import N_
from ..tasks.characters import Names, RunningText
from ..tasks.classification import Classification
from ..tasks.forecast import Forecast
from ..tasks.next_word import NextWord
from ..tasks.pairs import Pairs
from .models import FORECASTER, LANGUAGE_MODEL, RECURRENT, STREAMING
from .preset import Preset

PRESETS = [
    Preset(
        "sentiment",
        N_("Sentiment"),
        N_("Sort texts by their label. Type a sentence and watch the verdict move word by word."),
        Classification,
        RECURRENT,
        {
            "hidden": 32,
            "bidirectional": True,
            "embedding_size": 32,
            "dropout": 0.5,
            "lr": 0.007,
            "forget_bias": 2,
            "length": 200,
        },
    ),
    Preset(
        "names",
        N_("Invent names"),
        N_("Predict the next character of a name. Watch noise turn into names that nobody has."),
        Names,
        RECURRENT,
        {"hidden": 64, "embedding_size": 32, "dropout": 0.1, "batch": 64, "length": 100},
    ),
    Preset(
        "shakespeare",
        N_("Write like Shakespeare"),
        N_("Predict the next character of a text. Spaces come first, then words, then speakers."),
        RunningText,
        STREAMING,
        {"corpus": "shakespeare", "hidden": 96, "embedding_size": 24, "length": 50},
    ),
    Preset(
        "next-word",
        N_("Predict the next word"),
        N_("A language model. It has to beat counting which word follows which."),
        NextWord,
        LANGUAGE_MODEL,
        {
            "corpus": "austen",
            "hidden": 64,
            "embedding_size": 64,
            "length": 100,
            "truncate": 20,
            "lr": 0.022,
            "forget_bias": 0,
        },
    ),
    Preset(
        "pairs",
        N_("Text to text"),
        N_(
            "An encoder reads one column and a decoder writes the other, from its last state alone."
        ),
        Pairs,
        RECURRENT,
        {"hidden": 48, "bidirectional": True, "embedding_size": 16, "length": 100},
    ),
    Preset(
        "forecast",
        N_("Forecast a series"),
        N_("Predict the next value. The forecast has to beat simply repeating the last one."),
        Forecast,
        FORECASTER,
        {"corpus": "sunspots", "hidden": 16, "lr": 0.004},
    ),
]
