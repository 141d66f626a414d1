"""What every network shares: its parts' weights in one flat vector, and the loss."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..batches import Batch, Blueprint
from ..cells import Cell
from ..cells.forces import Force
from ..cells.own import cell_of
from ..learning import Array
from .attention import Attention
from .dense import NO_DROPOUT, Dropout, Embedding, Linear, OneHot
from .losses import cross_entropy, squared_error
from .settings import RecurrentSettings
from .stack import Stack, Unrolled

Part = Cell | Linear | Embedding
Entry = Embedding | OneHot | None  # how symbols become numbers; None where they are numbers


@dataclass
class Pass:
    """What a network did with one batch."""

    batch: Batch
    outputs: Array  # before the softmax: V x B, or steps x V x B
    features: Array  # what the head read
    unrolled: Unrolled  # of the stack under the head
    dropout: Dropout
    encoded: Unrolled | None = None  # of the encoder, where there is one
    attention: Attention | None = None


class Network(ABC):
    entry: Entry
    stack: Stack
    head: Linear

    def __init__(self, plan: Blueprint, settings: RecurrentSettings, dtype: Any = np.float32):
        self.plan, self.settings, self.dtype = plan, settings, dtype
        self.cell = cell_of(settings.cell)
        about = self.cell.about
        gates = [about.with_role(role) for role in plan.seldom]
        self.penalised = [g for g in about.plain_gates if g in gates and settings.gate_penalty]
        parts = self._build()
        self.tables = [part for part in parts.values() if isinstance(part, Embedding)]
        # Embeddings go last: the rest is one stretch that the optimiser updates as a whole.
        self.parts = dict(sorted(parts.items(), key=lambda item: item[1] in self.tables))
        self.size = sum(part.W.size for part in parts.values())
        self.gradient = np.zeros(self.size - sum(table.W.size for table in self.tables), dtype)

    @abstractmethod
    def _build(self) -> dict[str, Part]:
        """Make the parts, and return those that have weights."""

    @abstractmethod
    def forward(
        self, batch: Batch, forces: Sequence[Force] = (), dropout: Dropout = NO_DROPOUT
    ) -> Pass: ...

    @abstractmethod
    def backward(
        self, done: Pass, d_outputs: Array, penalty: dict[str, Array] | None = None
    ) -> None:
        """Fills every part's dW."""

    def read_out(
        self, h: Array, encoded: Unrolled | None, forces: Sequence[Force]
    ) -> tuple[Array, Attention | None]:
        """What the head reads at each timestep, given the top layer's h."""
        return h, None

    def use(self, weights: Array) -> None:
        """Make every part's W a view of `weights`, and its dW a view of `self.gradient`."""
        self.weights = weights
        for part, span in self.spans():
            part.W = weights[span].reshape(part.W.shape)
            if part not in self.tables:
                part.dW = self.gradient[span].reshape(part.W.shape)

    def compile(self) -> None:
        for part in self.parts.values():
            if isinstance(part, Cell):
                part.compile()

    def spans(self) -> list[tuple[Part, slice]]:
        ends = np.cumsum([part.W.size for part in self.parts.values()])
        return [
            (part, slice(end - part.W.size, end)) for part, end in zip(self.parts.values(), ends)
        ]

    def named(self, flat: Array) -> dict[str, Array]:
        """A vector laid out like the weights, cut into views under the parameters' names."""
        return {
            f"{owner}.{name}": view
            for owner, (part, span) in zip(self.parts, self.spans())
            for name, view in part.named(flat[span].reshape(part.W.shape)).items()
        }

    def loss(self, done: Pass) -> tuple[float, Array]:
        measure = squared_error if self.plan.numeric else cross_entropy
        return measure(done.outputs, done.batch.y)

    def penalty(self, done: Pass) -> tuple[float, dict[str, Array]]:
        """`gate_penalty` times each penalised gate's mean opening, and the gradient of that."""
        traces = [trace for layer in done.unrolled.traces for trace in layer]
        T, H, B = traces[0].h.shape
        lengths = np.full(B, T) if done.unrolled.lengths is None else done.unrolled.lengths
        each = self.settings.gate_penalty / (lengths.sum() * H * len(traces))
        price = (np.arange(T)[:, None, None] < lengths) * self.dtype(each)  # padding is free
        cost = sum((getattr(t, gate) * price).sum() for t in traces for gate in self.penalised)
        return float(cost), dict.fromkeys(self.penalised, price)

    def learn_from(self, done: Pass) -> float:
        """Backpropagate the loss, with any gate penalty, and return it."""
        loss, d_outputs = self.loss(done)
        cost, penalty = self.penalty(done) if self.penalised else (0.0, None)
        self.backward(done, d_outputs, penalty)
        return loss + cost

    def _entry(self, symbols: int) -> Embedding | OneHot:
        size = self.settings.embedding_size
        return Embedding(symbols, size, self.dtype) if size else OneHot(symbols)

    def _stack(self, inputs: int, hidden: int, directions: int) -> Stack:
        return Stack(self.cell, inputs, hidden, self.settings.layers, directions, self.dtype)
