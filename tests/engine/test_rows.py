"""The machine code of compiler_rows.py, which also holds Numba's and llvmlite's internals to it."""

import numpy as np
import pytest

from gatelab.engine.compiler import aligned_zeros, compiled, is_available
from gatelab.engine.rows import descend, dot_rows, empty_like, join, sum_rows


def use_them_all(W, first, second, vector):
    ids = join(first, second)
    dots = dot_rows(W, ids, vector)
    halves = empty_like(dots)
    for k in range(len(ids)):
        halves[k] = dots[k] / 2
    descend(W, ids, 0.1, halves, sum_rows(W, ids, halves))
    descend(W, first, 0.2, 1, sum_rows(W, second, 0.5))


@pytest.mark.parametrize("width", [1, 2, 7, 16, 50, 119, 512])
def test_compiled_rows_give_numpys_numbers_at_any_width(width):
    rng = np.random.default_rng(width)
    start = (rng.normal(size=(6, width)) / width**0.25).astype(np.float32)
    given = np.array([4, 1, 4], np.int32), np.array([0, 4], np.int32), start[5].copy()
    plain, fast = start.copy(), start.copy()
    use_them_all(plain, *given)
    compiled(use_them_all)(fast, *given)
    assert not np.allclose(plain, start)
    np.testing.assert_allclose(fast, plain, rtol=1e-4, atol=1e-4)


def test_each_occurrence_of_a_row_adds_its_gradient():
    W = np.zeros((2, 1))
    descend(W, np.array([1, 1]), 0.5, np.array([2, 6]), np.ones(1))
    assert W.tolist() == [[0], [-4]]


@pytest.mark.skipif(not is_available(), reason="NumPy has no such limit")
def test_a_result_too_long_for_the_stack_is_refused():
    W, ids = np.zeros((1, 513), np.float32), np.zeros(1, np.int32)
    with pytest.raises(ValueError, match="too long"):
        compiled(use_them_all)(W, ids, ids, W[0])


def test_zeros_start_on_a_cache_line():
    for size in 1, 50, 100_000:
        zeros = aligned_zeros(size)
        assert zeros.ctypes.data % 64 == 0 and zeros.shape == (size,)
