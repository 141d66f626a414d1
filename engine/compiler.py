"""Turns plain NumPy functions into machine code, with Numba. You may skip this file.

There is no mathematics here: every function that it is given also runs as it stands, more slowly.
That is what happens where Numba is not installed, or with NUMBA_DISABLE_JIT=1 for a debugger.
"""

import hashlib
import inspect
import marshal
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from .activations import sigmoid, tanh
from .rows import AS_LOOPS

Array = np.ndarray
Function = Callable[..., Any]
Names = tuple[str, ...]
F = np.float32

# Not fastmath=True, which may assume that no NaN occurs and so hide a diverged run.
OPTIONS: dict[str, Any] = {
    "fastmath": {"contract", "reassoc", "arcp", "nsz"},
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
}
_made: dict[str, Function] = {}  # by digest


class Elementwise:
    """It is called with some arrays to read, whose rows have names, and then some to fill.

    The function gets the rows that its parameters name, and its results fill the rows in order.
    """

    def __init__(
        self, function: Function, reads: Sequence[Sequence[str]], fills: Sequence[int]
    ) -> None:
        places = {name: (k, row) for k, names in enumerate(reads) for row, name in enumerate(names)}
        self.function, self.count = function, len(reads) + len(fills)
        self.arguments = [places[name] for name in inspect.signature(function).parameters]
        self.results = [(k, row) for k, rows in enumerate(fills, len(reads)) for row in range(rows)]

    def __call__(self, *arrays: Array) -> None:
        found = self.function(*(arrays[k][row] for k, row in self.arguments))
        for (k, row), result in zip(self.results, found, strict=True):
            arrays[k][row] = result


def add_to(total: Array, part: Array) -> None:
    total += part


def is_available() -> bool:
    return os.environ.get("NUMBA_DISABLE_JIT", "0") == "0" and find_spec("numba") is not None


def compiled(function: Function, first: Function | None = None) -> Function:
    """`function` for float32 arrays, along with all that it calls. It compiles on its first call.

    It may fill the arrays that it is given, but must not return one.
    `first` is a function to pass as its first argument. The machine code is kept on disk under a
    digest of the code, so an edited function never runs as it used to be.
    """
    if not is_available():
        return partial(function, first) if first else function
    seen: list[Any] = [__name__]
    names = {"function": _prepared(function, seen), "first": first and _prepared(first, seen)}
    digest = hashlib.sha256(repr(seen).encode()).hexdigest()[:16]
    if digest not in _made:
        code = (_call_with_first if first else _call).__code__
        entry = FunctionType(code, names | {"borrowed": _borrowing(), "__name__": __name__})
        entry.__qualname__ = f"{function.__name__}_{digest}"  # which names the cache's file
        _made[digest] = _jit(entry)
    return _made[digest]


def _call(*given: Any) -> Any:
    return function(*borrowed(given))  # type: ignore[name-defined]  # noqa: F821


def _call_with_first(*given: Any) -> Any:
    return function(first, *borrowed(given))  # type: ignore[name-defined]  # noqa: F821


def _borrowing() -> Function:
    """Gives the same arrays with no owner. The caller holds on to them anyway.

    Numba would otherwise count each slice of them in and out: a third of CBOW's time.
    """
    from numba import types
    from numba.extending import intrinsic

    def borrowed(_typing: Any, kinds: Any) -> tuple[Any, Function]:
        def write_code(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            (given,) = arguments
            for k, kind in enumerate(kinds):
                if isinstance(kind, types.Array):
                    array = context.make_array(kind)(
                        context, builder, builder.extract_value(given, k)
                    )
                    array.meminfo = array.meminfo.type(None)
                    given = builder.insert_value(given, array._getvalue(), k)
            return given

        return kinds(kinds), write_code

    return intrinsic(borrowed)


def _jit(entry: Function) -> Function:
    import numba  # slow to load, and only training needs it

    # Once glibc has freed a block this large, it keeps smaller ones for the next update to use.
    np.empty(30_000_000, np.uint8)
    with suppress(RuntimeError):  # where no folder is writable, each process compiles anew
        return numba.njit(cache=True, **OPTIONS)(entry)
    return numba.njit(**OPTIONS)(entry)


def _prepared(value: Any, seen: list[Any], narrow: bool = False, asked: Names = ()) -> Any:
    """What Numba is to see in place of a value. All that decides the code is added to `seen`."""
    if isinstance(value, Elementwise):
        return _as_loop(value, seen)
    if isinstance(value, ModuleType):  # as in np.tanh
        module, used = ModuleType(value.__name__), [name for name in asked if name in vars(value)]
        vars(module).update({name: _prepared(vars(value)[name], seen, narrow) for name in used})
        return module
    if callable(value):
        narrow, value = narrow or value in (sigmoid, tanh, np.tanh), FASTER.get(value, value)
    if isinstance(value, FunctionType) and not str(value.__module__).startswith("numpy"):
        return _copied(value, seen, narrow)
    seen.append(value.tobytes() if isinstance(value, Array) else getattr(value, "__name__", value))
    return F(value) if narrow and isinstance(value, float) else value


def _copied(function: FunctionType, seen: list[Any], narrow: bool) -> Function:
    """The same code, among the prepared forms of all that it uses."""
    from numba.extending import register_jitable

    code, used = function.__code__, inspect.getclosurevars(function)
    seen += [marshal.dumps(code, 2), function.__defaults__]  # version 2 is the same every time
    names, enclosed = (
        {name: _prepared(value, seen, narrow, code.co_names) for name, value in scope.items()}
        for scope in (used.globals, used.nonlocals)
    )
    copy = FunctionType(
        _narrowed(code) if narrow else code,
        names | {"__name__": __name__},
        argdefs=function.__defaults__,
        closure=tuple(map(CellType, enclosed.values())),
    )
    return register_jitable(forceinline=True, no_cpython_wrapper=True, **OPTIONS)(copy)


def _narrowed(code: CodeType) -> CodeType:
    """With float32 constants. Numba would otherwise work out 1 − f in float64, at half speed."""
    return code.replace(
        co_consts=tuple(F(c) if type(c) in (int, float) else c for c in code.co_consts)
    )


def _as_loop(work: Elementwise, seen: list[Any]) -> Function:
    """One loop over single numbers, which the processor runs on eight or more at a time."""
    from numba.extending import register_jitable

    arguments, results = (
        ", ".join(f"array{k}.flat[{row} * size + n]" for k, row in places)
        for places in (work.arguments, work.results)
    )
    source = (
        f"def loop({', '.join(f'array{k}' for k in range(work.count))}):\n"
        f"    size = array0.size // len(array0)\n"
        f"    for n in range(size):\n"
        f"        {results}, = function({arguments})"
    )
    seen.append(source)
    names = {"function": _prepared(work.function, seen, narrow=True), "__name__": __name__}
    exec(source, names)
    return register_jitable(no_cpython_wrapper=True, **OPTIONS)(names["loop"])


# What Numba would do slowly, or take long to compile, in a form that suits it.


def _tanh(a: Any) -> Any:
    """A ratio of polynomials, within 1e-6. The C library's tanh takes one number at a time."""
    x: Any = F(a)
    x = 8.0 if x > 8.0 else -8.0 if x < -8.0 else x
    y = x * x
    above = 1.0 + y * (0.129303578 + y * (0.00295581095 + y * 1.14751486e-05))
    below = 1.0 + y * (0.46263612 + y * (0.0238357987 + y * (0.000239315384 + y * 2.47324377e-07)))
    return x * above / below


def _copy_to(target: Array, source: Array) -> None:
    to, of = target.flat, source.flat
    for n in range(target.size):
        to[n] = of[n]


def _add_to(total: Array, part: Array) -> None:
    to, of = total.flat, part.flat
    for n in range(total.size):
        to[n] += of[n]


FASTER: dict[Any, Function] = {tanh: _tanh, np.tanh: _tanh, np.copyto: _copy_to, add_to: _add_to}
FASTER |= AS_LOOPS
