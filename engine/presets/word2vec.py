"""word2vec on a toy text and on real ones."""

from typing import Any

from ..learning import Array
from ..messages import N_
from ..word2vec.corpus import Corpus
from ..word2vec.pretrained import Pretrained
from .models import WORD2VEC
from .preset import Preset


class Words(Corpus):
    """Opens whichever a saved run holds: a text, or the words of pretrained vectors."""

    @classmethod
    def unpack(cls, info: dict[str, Any], arrays: dict[str, Array]) -> Any:
        return (Pretrained if "pretrained" in info else Corpus).unpack(info, arrays)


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
        Words,
        WORD2VEC,
        {"corpus": "all", "dim": 50},
    ),
]
