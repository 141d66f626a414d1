"""Word vectors for another model to start from."""

import numpy as np

from ..learning import Array
from . import word_ids
from .corpus import Corpus, Report
from .model import Word2Vec
from .settings import Word2VecSettings
from .word_ids import BREAK

WORDS_TO_SEE = 1_000_000  # a short text gets more epochs


def pretrain(ids: Array, lengths: Array, size: int, dim: int, seed: int) -> Array:
    """Skip-gram vectors (size x dim) from sentences of these `lengths`, laid end to end in `ids`.

    A word that never has a neighbour keeps its small random vector.
    """
    text = word_ids.tidy(np.insert(ids.astype(np.int32), np.cumsum(lengths), BREAK))
    text = word_ids.shuffle(text, np.random.default_rng(seed))
    counts = np.maximum(word_ids.count_words(text, size), 1)
    epochs = int(np.clip(WORDS_TO_SEE // max(len(text), 1), 5, 50))
    # The caller has its own bounds for `dim`.
    settings = Word2VecSettings(seed=seed, epochs=epochs, subsample=1e-3).model_copy(
        update={"dim": dim}
    )
    model = Word2Vec(Corpus([], counts, text, text, report=Report(words=len(text) + 1)), settings)
    model.prepare()
    for step in range(model.steps):
        model.train_step(step)
    return model.vectors().inputs
