"""The settings of a word2vec run."""

from typing import Literal

from ..messages import N_
from ..settings import DataSettings, TrainingSettings, learning_rate, setting


class Word2VecSettings(TrainingSettings, DataSettings):
    lr: float = learning_rate(0.025)
    model: Literal["skipgram", "cbow"] = setting(
        "skipgram",
        N_("Model"),
        N_(
            "Skip-gram guesses the neighbours from a word. CBOW guesses a word from its neighbours."
        ),
    )
    dim: int = setting(
        100, N_("Dimensions"), N_("How many numbers make up each word's vector."), ge=2, le=500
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
    min_count: int = setting(
        5, N_("Minimum count"), N_("Words that occur less often are dropped."), ge=1, le=10**9
    )
    subsample: float = setting(
        1e-3,
        N_("Subsampling"),
        N_("Words well above this share of the text are often skipped. 0 skips none."),
        ge=0,
        le=1,
    )
    epochs: int = setting(
        5, N_("Epochs"), N_("How many times training goes through the text."), ge=1, le=10_000
    )
