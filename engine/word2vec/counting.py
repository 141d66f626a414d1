"""Word vectors with no training: count the neighbours, weigh the counts by PPMI, and take the SVD.

The table has a row for each word and a column for each neighbour, its context. Nearly all of its
cells are 0, so it is kept sparse.
"""

from typing import TypeAlias

import numpy as np
import scipy  # its parts are slow to import, and load when they are first used

from ..learning import Array
from .word_ids import BREAK

Table: TypeAlias = "scipy.sparse.csr_array"


def co_occurrences(text: Array, size: int, window: int) -> Table:
    """How often each two words stand at most `window` places apart in a sentence."""
    sentence = np.cumsum(text == BREAK)
    table = scipy.sparse.csr_array((size, size), dtype=np.float32)
    for distance in range(1, window + 1):
        left, right = text[:-distance], text[distance:]
        is_pair = (sentence[:-distance] == sentence[distance:]) & (left != BREAK)
        ones = np.ones(is_pair.sum(), np.float32)
        table += scipy.sparse.csr_array((ones, (left[is_pair], right[is_pair])), table.shape)
    return table + table.T  # each of the two is the other's neighbour


def pmi(together: Array, word: Array, context: Array) -> Array:
    """Pointwise mutual information: log P(context | word) / P(context).

    `together` is the pair's count, `word` the total of its row, and `context` is P(context).
    """
    return np.log(together / word / context)


def margins(table: Table, power: float) -> tuple[Array, Array]:
    """Each row's total, and P(context). A power below 1 keeps rare contexts from scoring high."""
    totals = table.sum(axis=1)  # the table is symmetric, so these are the columns' too
    weights = np.maximum(totals, 1) ** power
    return totals, weights / weights.sum()


def ppmi(table: Table, power: float) -> Table:
    """Positive PMI: a pair that meets less often than by chance gets 0, as if it never met."""
    totals, chances = margins(table, power)
    cells = table.tocoo()
    values = pmi(cells.data, totals[cells.row], chances[cells.col])
    kept = values > 0
    return scipy.sparse.csr_array((values[kept], (cells.row[kept], cells.col[kept])), table.shape)


def factorise(table: Table, dim: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """Word and context vectors whose dot products are as near to the table as `dim` allows."""
    size = table.shape[0]
    if size <= 2 * dim:  # too small for the sparse method
        U, S, Vt = np.linalg.svd(table.toarray())
    elif table.nnz:
        U, S, Vt = scipy.sparse.linalg.svds(table, dim, v0=rng.random(size, np.float32), tol=1e-2)
    else:
        U, S, Vt = np.zeros((size, dim)), np.zeros(dim), np.zeros((dim, size))
    largest = np.argsort(-S)[:dim]
    return U[:, largest] * np.sqrt(S[largest]), Vt.T[:, largest] * np.sqrt(S[largest])
