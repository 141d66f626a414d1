"""The settings of a word2vec run."""

from typing import Any, Literal

from ..messages import N_
from ..settings import DataSettings, TrainingSettings, learning_rate, setting


class Word2VecSettings(TrainingSettings, DataSettings):
    lr: float = learning_rate(0.025)
    model: Literal["skipgram", "cbow", "counts"] = setting(
        "skipgram",
        N_("Model"),
        N_(
            "Skip-gram guesses the neighbours from a word. CBOW guesses a word from its "
            "neighbours. Counting tallies the neighbours, then takes PPMI and SVD."
        ),
    )
    dim: int | None = setting(
        None,
        N_("Dimensions"),
        N_(
            "How many numbers make up each word's vector. Unset, the toy text gets 2, or 4 with "
            "several negatives or counting, and any other text 100."
        ),
        ge=2,
        le=500,
    )
    window: int = setting(
        5,
        N_("Window"),
        N_("How many words on each side count as neighbours. Nearer ones count for more."),
        ge=1,
        le=50,
    )
    negatives: int = setting(
        5,
        N_("Negatives"),
        N_(
            "How many random words are drawn against each true one. "
            "With none, answering yes to everything would be a perfect score."
        ),
        ge=1,
        le=100,
    )
    power: float = setting(
        0.75,
        N_("Sampling power"),
        N_("Negatives are drawn by count to this power: 0 is uniform, and 1 follows the counts."),
        ge=-1,
        le=2,
    )
    min_count: int | None = setting(
        None,
        N_("Minimum count"),
        N_("Words that occur less often are dropped. Unset, it is 5, or less for a short text."),
        ge=1,
        le=10**9,
    )
    subsample: float | None = setting(
        None,
        N_("Subsampling"),
        N_(
            "Words well above this share of the text are often skipped, and 0 skips none. "
            "Unset, it is 0.001, or more for a short text."
        ),
        ge=0,
        le=1,
    )
    epochs: int | None = setting(
        None,
        N_("Epochs"),
        N_("How many times training reads the text. Unset, it is 5, or more for a short text."),
        ge=1,
        le=10_000,
    )


def fitted(settings: Word2VecSettings, words: int) -> Any:
    """The settings, with those that are unset chosen to suit a text of so many words."""
    more_epochs = max(round(400 / words ** (1 / 3)) - 5, 0)
    # With several negatives most answers are no, and saying so takes up a whole dimension.
    # So does the first direction of an SVD, in which all words are alike.
    fewest = 2 if settings.negatives == 1 and settings.model != "counts" else 4
    suited = {
        "dim": fewest if settings.corpus == "toy" else 100,
        "min_count": min(1 + words // 20_000, 5),
        "subsample": min(max(round(30 / words, 3), 0.001), 1),
        "epochs": 5 + more_epochs * (3 if settings.model == "cbow" else 1),  # it learns more slowly
    }
    unset = {name: value for name, value in suited.items() if getattr(settings, name) is None}
    return settings.model_copy(update=unset)
