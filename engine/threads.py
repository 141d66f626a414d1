"""Small matrices are fastest on one BLAS thread, and one thread always adds in the same order."""

import sys
from contextlib import AbstractContextManager
from functools import cache

from threadpoolctl import ThreadpoolController


def one_thread() -> AbstractContextManager[object]:
    return _libraries("scipy.linalg" in sys.modules).limit(limits=1, user_api="blas")


@cache
def _libraries(with_scipy: bool) -> ThreadpoolController:
    """Those that are loaded now. Compiled code uses SciPy's BLAS, which is loaded later."""
    return ThreadpoolController()
