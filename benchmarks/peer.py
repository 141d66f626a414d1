"""The PyTorch twin of a recurrent run: the same model, first weights, batches and updates.

    twin = Twin(engine.start("sum-threshold")).train()
    twin.evaluate().score, twin.seconds

It differs in three ways, each PyTorch's usual and quickest one: there is no gate penalty (its
cells hide their gates), Adam also moves the embeddings that a batch did not use, and a GRU's
r and z each train two biases. Dropout draws from PyTorch's own generator.
"""

import time
from collections.abc import Iterable
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from gatelab.engine import Run
from gatelab.engine.baselines import Tally
from gatelab.engine.batches import END, Batch
from gatelab.engine.learning import Evaluation
from gatelab.engine.networks.network import Network
from gatelab.engine.networks.pytorch import state_dict
from gatelab.engine.optimizers import decayed

torch.set_num_threads(1)

CELLS = {"rnn": nn.RNN, "gru": nn.GRU, "lstm": nn.LSTM}


class Model(nn.Module):
    """Any of the five shapes, loaded from the engine's export. Arrays here are T x B x features."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.plan, self.settings = plan, settings = network.plan, network.settings
        self.dtype = torch.from_numpy(network.weights).dtype
        width = settings.hidden * (1 + settings.bidirectional)
        if plan.shape == "generate":
            self.start = nn.Linear(
                plan.inputs, settings.layers * len(network.cell.about.states) * width
            )
            self.rnn = self._cells(self._entry("decoder_embedding", plan.outputs), width, False)
        else:
            inputs = self._entry("embedding", plan.inputs) if plan.symbols else plan.inputs
            self.rnn = self._cells(inputs, settings.hidden, settings.bidirectional)
        if plan.shape == "translate":
            self.decoder = self._cells(self._entry("decoder_embedding", plan.outputs), width, False)
        self.head = nn.Linear(width * (1 + settings.attention), plan.outputs)
        self.to(self.dtype)
        self.load_state_dict({key: torch.tensor(w) for key, w in state_dict(network).items()})

    def forward(self, batch: Batch) -> Tensor:
        """Before the softmax: B x V, or steps x B x V."""
        shape = self.plan.shape
        if shape == "generate":
            features = self.rnn(self._teacher(batch), self._first_states(batch))[0]
        elif shape == "translate":
            encoded, start = self._encoded(batch)
            features = self.decoder(self._teacher(batch), start)[0]
            if self.settings.attention:
                features = torch.cat([features, _context(features, encoded, batch)], dim=2)
        else:
            features = self._read(batch)
        return self.head(self._drop(features))

    def loss(self, outputs: Tensor, batch: Batch) -> Tensor:
        y = torch.from_numpy(batch.y)
        if self.plan.numeric:
            return functional.mse_loss(outputs[..., 0], y.to(self.dtype))
        return functional.cross_entropy(outputs.flatten(0, -2), y.long().ravel(), ignore_index=-1)

    def _read(self, batch: Batch) -> Tensor:
        x, last = self._input(batch), self.plan.shape == "last"
        if not self.settings.bidirectional:
            # Padding cannot reach a one-way result, and PyTorch is much faster without packing.
            h, final = self.rnn(x, None if batch.start is None else self.carried)
            if self.training:  # for the next stretch of the streams, if there are any
                self.carried = (
                    tuple(map(Tensor.detach, final)) if isinstance(final, tuple) else final.detach()
                )
            if not last:
                return h
            return h[-1] if batch.lengths is None else h[batch.lengths - 1, np.arange(h.shape[1])]
        h, final = self.rnn(_packed(x, batch))
        if last:
            return _side_by_side(final[0] if isinstance(final, tuple) else final)[-1]
        return h if batch.lengths is None else pad_packed_sequence(h)[0]

    def _encoded(self, batch: Batch) -> tuple[Tensor, Tensor | tuple[Tensor, ...]]:
        h, final = self.rnn(_packed(self._input(batch), batch))
        if not self.settings.bidirectional:
            return h, final
        both = map(_side_by_side, final)
        return h, tuple(both) if isinstance(final, tuple) else _side_by_side(final)

    def _first_states(self, batch: Batch) -> Tensor | tuple[Tensor, ...]:
        x = self._input(batch)[0]
        states = self.start(x).view(len(x), self.settings.layers, -1, self.settings.hidden)
        h, *c = states.permute(2, 1, 0, 3).contiguous()
        return (h, *c) if c else h

    def _input(self, batch: Batch) -> Tensor:
        x = torch.from_numpy(batch.x)
        if self.plan.symbols:
            return self._enter("embedding", x, self.plan.inputs)
        return x.transpose(1, 2).to(self.dtype)

    def _teacher(self, batch: Batch) -> Tensor:
        previous = np.full_like(batch.y, END)
        np.maximum(batch.y[:-1], END, out=previous[1:])
        return self._enter("decoder_embedding", torch.from_numpy(previous), self.plan.outputs)

    def _enter(self, table: str, ids: Tensor, symbols: int) -> Tensor:
        if table in self._modules:
            return self._drop(self._modules[table](ids))
        return functional.one_hot(ids.long(), symbols).to(self.dtype)

    def _drop(self, x: Tensor) -> Tensor:
        rate = self.settings.dropout
        return functional.dropout(x, rate, self.training) if rate else x

    def _entry(self, table: str, symbols: int) -> int:
        if size := self.settings.embedding_size:
            self.add_module(table, nn.Embedding(symbols, size))
        return size or symbols

    def _cells(self, inputs: int, hidden: int, bidirectional: bool) -> nn.Module:
        cell, layers = self.settings.cell, self.settings.layers
        dropout = self.settings.dropout if layers > 1 else 0
        cells = CELLS[cell](inputs, hidden, layers, dropout=dropout, bidirectional=bidirectional)
        for name, weights in cells.named_parameters():
            weights.requires_grad_(cell == "gru" or not name.startswith("bias_hh"))
        return cells


class Twin:
    """Trains as `run` would, from the weights that it has now. The run itself is left alone."""

    def __init__(self, run: Run) -> None:
        self.learner, self.settings, self.steps = run.learner, run.settings, run.steps
        self.step, self.seconds = 0, 0.0  # of making batches and updating, as a run counts them
        torch.manual_seed(self.settings.seed)
        self.model = Model(self.learner.network)
        self.weights = [weights for weights in self.model.parameters() if weights.requires_grad]
        kind = torch.optim.Adam if self.settings.optimizer == "adam" else torch.optim.SGD
        self.optimizer = kind(self.weights, self.settings.lr, fused=True)

    def train(self, steps: int | None = None) -> Self:
        """To the end, or for so many steps."""
        until = self.steps if steps is None else min(self.steps, self.step + steps)
        began = time.perf_counter()
        for step in range(self.step, until):
            self.train_step(step)
        self.step, self.seconds = until, self.seconds + time.perf_counter() - began
        return self

    def train_step(self, step: int) -> float:
        return self.train_on(self.learner.batch_at(step), step)

    def train_on(self, batch: Batch, step: int) -> float:
        """Forward, backward, clip, update."""
        settings = self.settings
        self.optimizer.zero_grad()
        loss = self.model.loss(self.model(batch), batch)
        loss.backward()
        if settings.clip:
            by_norm = settings.clip_by == "norm"
            clip = nn.utils.clip_grad_norm_ if by_norm else nn.utils.clip_grad_value_
            clip(self.weights, settings.clip, foreach=True)
        if settings.decay:
            self.optimizer.param_groups[0]["lr"] = decayed(settings.lr, step, self.steps)
        self.optimizer.step()
        return loss.item()

    def evaluate(self, batches: Iterable[Batch] | None = None) -> Evaluation:
        """Loss and the task's own score, by default on all the held-out rows."""
        task, totals = self.learner.task, np.zeros(4)
        self.model.eval()
        with torch.inference_mode():
            for batch in self.learner.sample(len(task.scored)) if batches is None else batches:
                outputs = self.model(batch)
                asked = batch.y.size if self.model.plan.numeric else (batch.y >= 0).sum()
                loss = self.model.loss(outputs, batch).item() * asked
                points, answers = (
                    (loss, asked)
                    if task.score_is_loss
                    else task.score(outputs.numpy().swapaxes(-1, -2), batch)
                )
                totals += [loss, asked, np.sum(points), np.sum(answers)]
        self.model.train()
        return Evaluation(Tally(*totals[:2]).mean, task.tally(*totals[2:]).mean)


def _context(queries: Tensor, keys: Tensor, batch: Batch) -> Tensor:
    """By PyTorch's own fused attention, unscaled."""
    is_real = None
    if batch.lengths is not None:
        keys = pad_packed_sequence(keys)[0]
        is_real = torch.from_numpy(np.arange(len(keys)) < batch.lengths[:, None, None, None])
    queries, keys = queries.transpose(0, 1)[:, None], keys.transpose(0, 1)[:, None]
    context = functional.scaled_dot_product_attention(queries, keys, keys, is_real, scale=1)
    return context[:, 0].transpose(0, 1)


def _packed(x: Tensor, batch: Batch) -> Tensor | nn.utils.rnn.PackedSequence:
    if batch.lengths is None:
        return x
    return pack_padded_sequence(x, torch.from_numpy(batch.lengths), enforce_sorted=False)


def _side_by_side(final: Tensor) -> Tensor:
    """(layers x 2) x B x H -> layers x B x 2H"""
    return torch.cat([final[0::2], final[1::2]], dim=2)
