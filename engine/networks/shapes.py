"""The shapes of networks: those that read a sequence, and those that write one."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..batches import END, Batch, Blueprint
from ..cells.forces import Force
from ..learning import Array
from .attention import Attention, attend, attend_back, swapped
from .dense import NO_DROPOUT, Dropout, Embedding, Linear, OneHot
from .network import Entry, Network, Part, Pass
from .settings import RecurrentSettings
from .stack import Stack, States, Unrolled


def build(plan: Blueprint, settings: RecurrentSettings, dtype: Any = np.float32) -> Network:
    """A network without weights: give it some with `use`."""
    kind = {"generate": OneToMany, "translate": EncoderDecoder}.get(plan.shape, Reader)
    kind = Attending if settings.attention else kind
    return kind(plan, settings, dtype)


class Reader(Network):
    """Many to one, or many to many with an answer at each step."""

    def _build(self) -> dict[str, Part]:
        plan, settings = self.plan, self.settings
        self.entry = self._entry(plan.inputs) if plan.symbols else None
        inputs = self.entry.width if self.entry else plan.inputs
        self.stack = self._stack(inputs, settings.hidden, 1 + settings.bidirectional)
        self.head = Linear(self.stack.width, plan.outputs, self.dtype)
        return {**_table("embedding", self.entry), **self.stack.cells(), "head": self.head}

    def forward(
        self, batch: Batch, forces: Sequence[Force] = (), dropout: Dropout = NO_DROPOUT
    ) -> Pass:
        x = _enter(self.entry, batch.x, dropout)
        start = None if batch.start is None else list(map(list, batch.start))
        unrolled = self.stack.forward(x, batch.lengths, start, forces, dropout)
        h = unrolled.final() if self.plan.shape == "last" else unrolled.outputs()
        features = dropout.forward(h)
        return Pass(batch, self.head.forward(features), features, unrolled, dropout)

    def backward(
        self, done: Pass, d_outputs: Array, penalty: dict[str, Array] | None = None
    ) -> None:
        dx = self.back_to_input(done, d_outputs, bool(self.tables), penalty)
        _leave(self.entry, done.batch.x, dx, done.dropout)

    def back_to_input(
        self, done: Pass, d_outputs: Array, dx: bool = True, penalty: dict[str, Array] | None = None
    ) -> Array | None:
        dh = done.dropout.backward(self.head.backward(done.features, d_outputs))
        if self.plan.shape != "last":
            return self.stack.backward(done.unrolled, dh, None, done.dropout, dx, penalty)
        d_final: States = [[]] * (len(self.stack.layers) - 1) + [[dh]]
        return self.stack.backward(done.unrolled, None, d_final, done.dropout, dx, penalty)


class Writer(Network):
    """A decoder that starts from states handed to it, and writes one symbol at a time."""

    def _build_decoder(self, hidden: int) -> dict[str, Part]:
        self.entry = self._entry(self.plan.outputs)
        self.stack = self._stack(self.entry.width, hidden, 1)
        self.head = Linear(hidden * (1 + self.settings.attention), self.plan.outputs, self.dtype)
        cells = {f"decoder.{name}": cell for name, cell in self.stack.cells().items()}
        return {**_table("decoder.embedding", self.entry), **cells, "head": self.head}

    @abstractmethod
    def hand_over(
        self, batch: Batch, forces: Sequence[Force], dropout: Dropout
    ) -> tuple[States, Unrolled | None]:
        """The states that the decoder starts from. Without attention, they are all that it gets."""

    @abstractmethod
    def hand_back(self, done: Pass, d_start: States, d_encoded: Array | None) -> None:
        """Backpropagate from the decoder's first states to the input."""

    def forward(
        self, batch: Batch, forces: Sequence[Force] = (), dropout: Dropout = NO_DROPOUT
    ) -> Pass:
        start, encoded = self.hand_over(batch, forces, dropout)
        x = _enter(self.entry, _teacher(batch.y), dropout)
        unrolled = self.stack.forward(x, None, start, () if encoded else forces, dropout)
        features, attention = self.read_out(unrolled.outputs(), encoded, forces)
        features = dropout.forward(features)
        outputs = self.head.forward(features)
        return Pass(batch, outputs, features, unrolled, dropout, encoded, attention)

    def read_back(self, done: Pass, d_features: Array) -> tuple[Array, Array | None]:
        """The reverse of `read_out`: the gradients for the decoder's h, and for the encoder's."""
        return d_features, None

    def backward(
        self, done: Pass, d_outputs: Array, penalty: dict[str, Array] | None = None
    ) -> None:
        d_features = done.dropout.backward(self.head.backward(done.features, d_outputs))
        dh, d_encoded = self.read_back(done, d_features)
        dx = self.stack.backward(done.unrolled, dh, None, done.dropout, bool(self.tables), penalty)
        if self.tables:
            _leave(self.entry, _teacher(done.batch.y), dx, done.dropout)
        self.hand_back(done, self.stack.start_gradients(done.unrolled), d_encoded)


class OneToMany(Writer):
    """A linear map turns the one input into the decoder's first states."""

    def _build(self) -> dict[str, Part]:
        hidden, layers = self.settings.hidden, self.settings.layers
        self.start = Linear(
            self.plan.inputs, layers * len(self.cell.about.states) * hidden, self.dtype
        )
        return {"start": self.start, **self._build_decoder(hidden)}

    def hand_over(
        self, batch: Batch, forces: Sequence[Force], dropout: Dropout
    ) -> tuple[States, None]:
        states = self.start.forward(self._input(batch))
        by_layer = states.reshape(self.settings.layers, -1, self.stack.hidden, states.shape[-1])
        return [list(layer) for layer in by_layer], None

    def hand_back(self, done: Pass, d_start: States, d_encoded: Array | None) -> None:
        d_states = np.concatenate([state for layer in d_start for state in layer])
        self.start.backward(self._input(done.batch), d_states)

    def _input(self, batch: Batch) -> Array:
        x = OneHot(self.plan.inputs).forward(batch.x) if self.plan.symbols else batch.x
        return x[0].astype(self.dtype, copy=False)


class EncoderDecoder(Writer):
    """The encoder's last states become the decoder's first. Two directions lie side by side."""

    encoder: Stack

    def _build(self) -> dict[str, Part]:
        self.source = self._entry(self.plan.inputs)
        directions = 1 + self.settings.bidirectional
        self.encoder = self._stack(self.source.width, self.settings.hidden, directions)
        decoder = self._build_decoder(self.encoder.width)
        return {**_table("embedding", self.source), **self.encoder.cells(), **decoder}

    def hand_over(
        self, batch: Batch, forces: Sequence[Force], dropout: Dropout
    ) -> tuple[States, Unrolled]:
        x = _enter(self.source, batch.x, dropout)
        encoded = self.encoder.forward(x, batch.lengths, None, forces, dropout)
        return self.encoder.finals(encoded), encoded

    def hand_back(self, done: Pass, d_start: States, d_encoded: Array | None) -> None:
        assert done.encoded
        dx = self.encoder.backward(
            done.encoded, d_encoded, d_start, done.dropout, bool(self.tables)
        )
        _leave(self.source, done.batch.x, dx, done.dropout)


class Attending(EncoderDecoder):
    """Beside the decoder's h, the head reads a weighted sum of all the encoder's."""

    def read_out(
        self, h: Array, encoded: Unrolled | None, forces: Sequence[Force]
    ) -> tuple[Array, Attention]:
        assert encoded
        attention = attend(swapped(h), swapped(encoded.outputs()), encoded.lengths, forces)
        return np.concatenate([h, swapped(attention.context)], axis=1), attention

    def read_back(self, done: Pass, d_features: Array) -> tuple[Array, Array]:
        assert done.attention
        dh, d_context = np.split(d_features, 2, axis=1)
        d_queries, d_keys = attend_back(done.attention, swapped(d_context))
        return dh + swapped(d_queries), swapped(d_keys)


def _teacher(y: Array) -> Array:
    """Teacher forcing: each step reads the true previous symbol, not the decoder's own guess."""
    previous = np.full_like(y, END)
    np.maximum(y[:-1], END, out=previous[1:])
    return previous


def _table(name: str, entry: Entry) -> dict[str, Part]:
    return {name: entry} if isinstance(entry, Embedding) else {}


def _enter(entry: Entry, x: Array, dropout: Dropout) -> Array:
    if entry is None or x.ndim == 3:  # numbers already
        return x
    return dropout.forward(entry.forward(x)) if isinstance(entry, Embedding) else entry.forward(x)


def _leave(entry: Entry, ids: Array, dx: Array | None, dropout: Dropout) -> None:
    if isinstance(entry, Embedding) and dx is not None:
        entry.backward(ids, dropout.backward(dx))
