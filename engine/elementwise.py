"""Applies a function of single numbers to whole arrays. You may skip this file."""

import inspect
from collections.abc import Sequence
from types import FunctionType

from .compiler import Array, Function, _narrowed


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

    def as_loop(self) -> Function:
        """The same as one loop, which the processor can run on eight or more numbers at a time."""
        arrays = ", ".join(f"array{k}" for k in range(self.count))
        arguments, results = (
            ", ".join(f"array{k}.flat[{row} * size + n]" for k, row in places)
            for places in (self.arguments, self.results)
        )
        source = (
            f"def loop({arrays}):\n"
            f"    size = array0.size // len(array0)\n"
            f"    for n in range(size):\n"
            f"        {results}, = function({arguments})"
        )
        function = FunctionType(_narrowed(self.function.__code__), self.function.__globals__)
        names = {"function": function, "__name__": __name__}
        exec(source, names)
        return names["loop"]  # type: ignore[return-value]
