"""The functions of rows.py as vector instructions, for compiler.py. You may skip this file.

Numba's own loops are slow on short rows whose length it does not know, and it takes longer to
allocate a result than to work it out. So these hold up to 64 columns in registers, and put their
results on the caller's stack: such a result must not be returned, or kept for a loop's next turn.
All arrays are contiguous, and W is float32.
"""

from collections.abc import Callable, Iterator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

LONGEST = 512  # numbers in a result
WIDTHS = (64, 32, 16, 4, 1)
FAST = ("contract", "reassoc")
FLOATS = types.float32[::1]
FLOAT, INT = ir.FloatType(), ir.IntType(32)


class Code:
    """Writes LLVM instructions. A value of the program being written is an `Any` here."""

    def __init__(self, context: Any, builder: Any) -> None:
        self.context, self.builder = context, builder

    def result(self, kind: Any, size: Any) -> Any:
        with cgutils.if_unlikely(
            self.builder, self.builder.icmp_signed(">", size, size.type(LONGEST))
        ):
            self.context.call_conv.return_user_exc(self.builder, ValueError, ("too long",))
        item = self.context.get_data_type(kind.dtype)
        data = cgutils.alloca_once(self.builder, item, LONGEST)
        data.align, step = 64, size.type(self.context.get_abi_sizeof(item))
        array = self.context.make_array(kind)(self.context, self.builder)
        self.context.populate_array(
            array, data=data, shape=[size], strides=[step], itemsize=step, meminfo=None
        )
        return array

    def each(self, array: Any) -> Iterator[Any]:
        with cgutils.for_range(self.builder, array.nitems) as loop:
            yield loop.index

    def columns(self, W: Any) -> Iterator[tuple[Any, int]]:
        """The start and width of each group of columns, the widest first."""
        count = self.width(W)
        start = count.type(0)
        for width in WIDTHS:
            stop = self.builder.and_(count, count.type(-width))
            with cgutils.for_range_slice(self.builder, start, stop, count.type(width)) as (at, _):
                yield at, width
            start = stop

    def width(self, W: Any) -> Any:
        return self.builder.extract_value(W.shape, 1)

    def in_row(self, W: Any, ids: Any, k: Any, column: Any) -> Any:
        row = self.builder.sext(self.builder.load(self.builder.gep(ids.data, [k])), column.type)
        return self.builder.add(self.builder.mul(row, self.width(W)), column)

    def load(self, array: Any, at: Any, width: int) -> Any:
        return self.builder.load(self._address(array, at, width), align=4)

    def store(self, values: Any, array: Any, at: Any) -> None:
        self.builder.store(values, self._address(array, at, values.type.count), align=4)

    def weight(self, weights: Any, k: Any, width: int) -> Any:
        """`width` copies of a number, or of an array's k-th."""
        if not isinstance(weights, ir.Value):
            weights = self.builder.load(self.builder.gep(weights.data, [k]))
        zeros = ir.VectorType(FLOAT, width)(None)
        first = self.builder.insert_element(zeros, weights, INT(0))
        return self.builder.shuffle_vector(first, zeros, ir.VectorType(INT, width)(None))

    def times(self, first: Any, second: Any) -> Any:
        return self.builder.fmul(first, second, flags=FAST)

    def _address(self, array: Any, at: Any, width: int) -> Any:
        kind = ir.VectorType(FLOAT, width).as_pointer()
        return self.builder.bitcast(self.builder.gep(array.data, [at]), kind)


def written_by(write: Callable[..., Any], returned: Any, *given: Any) -> Any:
    """What Numba asks of an intrinsic: its signature, and a function that writes its code."""
    kinds = [kind if isinstance(kind, types.Array) else types.float32 for kind in given]
    if any(isinstance(kind, types.Array) and kind.layout != "C" for kind in kinds):
        return None

    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        arguments = [
            value if kind is types.float32 else context.make_array(kind)(context, builder, value)
            for kind, value in zip(kinds, values)
        ]
        result = write(Code(context, builder), *arguments)
        return None if result is None else result._getvalue()

    return returned(*kinds), generate


@intrinsic
def dot_rows(_typing: Any, W: Any, ids: Any, vector: Any) -> Any:
    def write(code: Code, W: Any, ids: Any, vector: Any) -> Any:
        builder, dots = code.builder, code.result(FLOATS, ids.nitems)
        for k in code.each(ids):
            builder.store(FLOAT(0), builder.gep(dots.data, [k]))
        for column, width in code.columns(W):
            part = code.load(vector, column, width)
            add_up = cgutils.get_or_insert_function(
                builder.module,
                ir.FunctionType(FLOAT, [FLOAT, part.type]),
                f"llvm.vector.reduce.fadd.v{width}f32",
            )
            for k in code.each(ids):
                products = code.times(part, code.load(W, code.in_row(W, ids, k, column), width))
                dot = builder.gep(dots.data, [k])
                builder.store(
                    builder.call(add_up, [builder.load(dot), products], fastmath=FAST), dot
                )
        return dots

    return written_by(write, FLOATS, W, ids, vector)


@intrinsic
def sum_rows(_typing: Any, W: Any, ids: Any, weights: Any) -> Any:
    def write(code: Code, W: Any, ids: Any, weights: Any) -> Any:
        builder, sums = code.builder, code.result(FLOATS, code.width(W))
        for column, width in code.columns(W):
            total = cgutils.alloca_once_value(builder, ir.VectorType(FLOAT, width)(None))
            for k in code.each(ids):
                row = code.load(W, code.in_row(W, ids, k, column), width)
                term = code.times(code.weight(weights, k, width), row)
                builder.store(builder.fadd(builder.load(total), term, flags=FAST), total)
            code.store(builder.load(total), sums, column)
        return sums

    return written_by(write, FLOATS, W, ids, weights)


@intrinsic
def descend(_typing: Any, W: Any, ids: Any, rate: Any, weights: Any, vector: Any) -> Any:
    def write(code: Code, W: Any, ids: Any, rate: Any, weights: Any, vector: Any) -> None:
        for column, width in code.columns(W):
            part = code.times(code.weight(rate, None, width), code.load(vector, column, width))
            for k in code.each(ids):
                at = code.in_row(W, ids, k, column)
                move = code.times(code.weight(weights, k, width), part)
                code.store(code.builder.fsub(code.load(W, at, width), move, flags=FAST), W, at)

    return written_by(write, types.void, W, ids, rate, weights, vector)


@intrinsic
def join(_typing: Any, first: Any, second: Any) -> Any:
    kind = first.copy(readonly=False)

    def write(code: Code, first: Any, second: Any) -> Any:
        builder = code.builder
        both = code.result(kind, builder.add(first.nitems, second.nitems))
        for k in code.each(both):  # one loop, as each loop's end costs a wrong guess
            is_first = builder.icmp_signed("<", k, first.nitems)
            later = builder.gep(second.data, [builder.sub(k, first.nitems)])
            source = builder.select(is_first, builder.gep(first.data, [k]), later)
            builder.store(builder.load(source), builder.gep(both.data, [k]))
        return both

    return written_by(write, kind, first, second) if first.dtype == second.dtype else None


@intrinsic
def empty_like(_typing: Any, values: Any) -> Any:
    return written_by(lambda code, array: code.result(values, array.nitems), values, values)
