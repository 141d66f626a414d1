"""word2vec on a toy text and on real ones."""

from ..messages import N_
from ..word2vec.corpus import Corpus
from .models import WORD2VEC
from .preset import Preset

PRESETS = [
    Preset(
        "word2vec-toy",
        N_("Toy text"),
        N_(
            "Each word is two numbers, plotted as they are. Watch the words for men, women, rich "
            "and poor move into groups, and see where king − man + woman lands."
        ),
        Corpus,
        WORD2VEC,
        {"corpus": "toy", "window": 12, "negatives": 1, "subsample": 0, "lr": 0.002},
    ),
    Preset(
        "word2vec",
        N_("Real text"),
        N_(
            "Austen, Shakespeare and a dictionary, or a text of your own. Words that are used "
            "alike drift together, though nothing tells the model what they mean."
        ),
        Corpus,
        WORD2VEC,
        {"corpus": "all", "dim": 50},
    ),
]
