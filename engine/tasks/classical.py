"""The classical way to label a text: TF-IDF, then logistic regression."""

import warnings
from typing import Any

import numpy as np

from ..learning import Array
from .examples import Sequences


def tf_idf_labels(
    train: Sequences, labels: Array, held_out: Sequences, symbols: int, in_pairs: bool
) -> Array:
    """The label that it gives to each held-out row. Characters say little unless `in_pairs`."""
    from sklearn.exceptions import ConvergenceWarning  # scikit-learn is slow to import
    from sklearn.feature_extraction.text import TfidfTransformer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    sides = [_terms(x, symbols, in_pairs) for x in (train, held_out)]
    known = np.unique(sides[0][1])
    counts = [_counts(*side, len(x), known) for side, x in zip(sides, (train, held_out))]
    model = make_pipeline(TfidfTransformer(), LogisticRegression())
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return model.fit(counts[0], labels).predict(counts[1])


def _terms(x: Sequences, symbols: int, in_pairs: bool) -> tuple[Array, Array]:
    """The row and the number of every token, and of every two tokens in a row."""
    rows, tokens = np.repeat(np.arange(len(x)), x.lengths), x.joined().astype(np.int64)
    paired = np.flatnonzero((rows[1:] == rows[:-1]) & in_pairs)
    pairs = (tokens[paired] + 1) * symbols + tokens[paired + 1]
    return np.concatenate([rows, rows[paired]]), np.concatenate([tokens, pairs])


def _counts(rows: Array, terms: Array, count: int, known: Array) -> Any:
    """How often each row has each known term, as a sparse matrix."""
    from scipy.sparse import csr_matrix

    columns = np.minimum(np.searchsorted(known, terms), len(known) - 1)
    is_known = (known[columns] == terms).astype(float)
    return csr_matrix((is_known, (rows, columns)), (count, len(known)))
