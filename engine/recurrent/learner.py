"""One training step of a recurrent network, and its score on held-out rows."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from ..baselines import Baseline, Tally
from ..batches import Batch
from ..cells.forces import Force
from ..learning import Array, Evaluation, Learner
from ..messages import N_
from ..networks.dense import NO_DROPOUT, Dropout
from ..networks.initialise import initialise
from ..networks.losses import losses_by_row
from ..networks.network import Network, Pass
from ..networks.pytorch import state_dict
from ..networks.settings import RecurrentSettings
from ..networks.shapes import build
from ..optimizers import OPTIMIZERS, clip, decayed
from ..tasks.base import SequenceTask
from ..tasks.examples import BatchOrder, Examples
from ..word2vec.pretrain import pretrain
from .gradients import LayerGradients, backpropagate
from .limits import check_fits, evaluation_rows
from .reading import Reading, as_typed, parse_force, read


class RecurrentLearner(Learner):
    fewest_watched = 200  # held-out rows behind a point of the live curve
    share_of_a_row = 1.0  # that an update reads

    def __init__(self, task: SequenceTask, settings: RecurrentSettings, dtype: Any = np.float32):
        self.task, self.settings = task, settings
        self.working_bytes = check_fits(task, settings)
        self.steps = settings.steps or task.default_steps(
            math.ceil(settings.batch * self.share_of_a_row)
        )
        self.order = BatchOrder(task.train, settings.batch, settings.seed, task.batch_by_length)
        self.network = network = self.build_network(dtype)
        self._update, rows = OPTIMIZERS[settings.optimizer]
        # After the optimiser's rows come any states that one update hands to the next, and then
        # the weights that did best on validation.
        shape, validates = self.carried_shape(), task.validation is not None
        spare = math.ceil(math.prod(shape) / network.size)
        self.state = np.zeros((rows + spare + validates, network.size), dtype)
        self.carried = self.state[rows:].ravel()[: math.prod(shape)].reshape(shape)
        network.use(self.state[0])
        initialise(network, task.train.x.longest)
        self.parameters = sum(part.size for part in network.named(network.weights).values())
        self._dense = self.state[:rows, : network.gradient.size]
        self._tables = [
            (part, self.state[:rows, span].reshape(rows, *part.W.shape))
            for part, span in network.spans()
            if part in network.tables
        ]
        self._watched: dict[int, list[tuple[Array, Batch]]] = {}

    @classmethod
    def unread_settings(cls, task: type[SequenceTask]) -> set[str]:
        is_read = {
            "gate_penalty": task.seldom,
            "embedding_size": task.has_symbols,
            "embeddings": task.is_prose,
            "attention": task.shape == "translate",
        }
        return {name for name in is_read if not is_read[name]}

    def build_network(self, dtype: Any) -> Network:
        return build(self.task.blueprint, self.settings, dtype)

    def carried_shape(self) -> tuple[int, ...]:
        return (0,)

    def prepare(self) -> None:
        if self.settings.embeddings == "word2vec":
            x, table = self.task.train.x, self.network.tables[0].W
            vectors = pretrain(x.values, x.lengths, len(table), table.shape[1], self.settings.seed)
            vectors -= vectors.mean(axis=0)
            # As large as the random ones, so that the two starts differ only in what they know.
            table[:] = vectors * (table.std() / max(vectors.std(), 1e-9))

    def compile(self) -> None:
        self.network.compile()
        self.compiler_failed = self.network.cell.about.compiler_failed

    def train_step(self, step: int) -> float:
        return self.train_on(self.batch_at(step), step)

    def batch_at(self, step: int) -> Batch:
        return self.task.train.batch(self.order.rows(step))

    def train_on(self, batch: Batch, step: int) -> float:
        """Forward, backward, clip, update."""
        network, settings = self.network, self.settings
        done = network.forward(batch, (), self._dropout(step))
        loss = network.learn_from(done)
        gradients = [network.gradient] + [table.dW for table in network.tables]
        self.gradient_norm = clip(gradients, settings.clip, settings.clip_by)
        if not math.isfinite(loss + self.gradient_norm):
            return math.nan
        rate = decayed(settings.lr, step, self.steps) if settings.decay else settings.lr
        self._update(self._dense, network.gradient, rate, step)
        for table, state in self._tables:
            used = np.stack([part.take(table.rows, axis=0) for part in state])
            self._update(used, table.dW, rate, step)
            state[:, table.rows] = used
        if self.carried.size:
            self.carried[:] = network.stack.finals(done.unrolled)
        return loss

    def first_loss(self) -> float:
        done = self.network.forward(self.batch_at(0))
        return self.network.learn_from(done)

    def evaluate(self, share: float | None = None) -> Evaluation:
        task, count = self.task, len(self.task.scored)
        if share is not None:
            count = self._watched_rows(share)
        rows = self.sample_rows(count)
        batches: Iterable[tuple[Array, Batch]] = self._batches(task.scored, rows)
        if share is not None:
            batches = self._watched[count] = self._watched.get(count) or list(batches)
        losses, scores = self._measure(self.network, batches)
        baselines = [each.at(rows) for each in task.naive_baselines]
        if share is None and task.mismatched:
            blind = self._measure(self.network, self._batches(task.mismatched, rows))[0]
            baselines.append(Baseline(N_("the model with shuffled inputs"), blind, is_loss=True))
        originals = None if task.originals is None else task.originals[rows]
        return Evaluation.of(losses, scores, baselines)._replace(originals=originals)

    def validate(self) -> float | None:
        if (validation := self.task.validation) is None:
            return None
        batches = self._batches(validation, np.arange(len(validation)))
        return self.task.validation_error(*self._measure(self.network, batches))

    def keep_weights(self) -> None:
        self.state[-1] = self.state[0]

    def return_to_kept(self) -> None:
        self.state[0] = self.state[-1]

    def snapshot(self) -> Array:
        return self.state[0].copy()

    @np.errstate(all="ignore")  # a diverged model may overflow
    def inspect(self, given: Any, force: Any, snapshot: Array | None, *sampling: Any) -> Reading:
        return read(
            self.task, self.network_at(snapshot), as_typed(given), _forces(force), *sampling
        )

    @np.errstate(all="ignore")
    def gradients(self, given: Any, target: Any, force: Any) -> LayerGradients:
        network = self.network_at(dtype=np.float64)  # a gradient that vanishes outruns float32
        return backpropagate(self.task, network, as_typed(given), target, _forces(force))

    def export_facts(self) -> dict[str, Any]:
        names = ("shape", "words", "labels", "separator", "output_separator")
        return {name: getattr(self.task, name) for name in names}

    def state_dict(self) -> dict[str, Array]:
        return state_dict(self.network)

    def network_at(self, snapshot: Array | None = None, dtype: Any = None) -> Network:
        """A network to look into, in plain NumPy, so that training is never disturbed."""
        weights = self.state[0] if snapshot is None else snapshot
        network = self.build_network(dtype or weights.dtype.type)
        network.use(weights.astype(network.dtype, copy=False))
        return network

    def sample_rows(self, count: int) -> Array:
        """Held-out rows spread evenly over the set."""
        total = len(self.task.scored)
        return np.arange(min(count, total)) * total // min(count, total)

    def sample(self, count: int) -> list[Batch]:
        return [batch for _rows, batch in self._batches(self.task.scored, self.sample_rows(count))]

    def passes(self, network: Network, rows: Array) -> Iterator[tuple[Array, Pass]]:
        """The network's passes over some held-out rows."""
        for chunk, batch in self._batches(self.task.scored, rows):
            yield chunk, network.forward(batch)

    def score_with(self, network: Network, forces: Sequence[Force], count: int) -> float:
        rows = self.sample_rows(count)
        return self._measure(network, self._batches(self.task.scored, rows), forces)[1].mean

    def _watched_rows(self, share: float) -> int:
        """A timestep costs about a third as much to score as to train on."""
        batch = min(self.order.batch, len(self.task.train))
        trained = self.steps * batch * self.share_of_a_row
        return max(self.fewest_watched, int(3 * share * trained))

    def _measure(
        self, network: Network, batches: Iterable[tuple[Array, Batch]], forces: Sequence[Force] = ()
    ) -> tuple[Tally, Tally]:
        """The losses and the scores, in the order of the rows."""
        parts = []
        for rows, batch in batches:
            outputs = network.forward(batch, forces).outputs
            losses = losses_by_row(outputs, batch.y, network.plan.numeric)
            scores = losses if self.task.score_is_loss else self.task.score(outputs, batch)
            parts.append(np.array([rows, *losses, *scores], float))
        table = np.hstack(parts)
        table = table[:, table[0].argsort()]
        return Tally(*table[1:3]), self.task.tally(*table[3:])

    def _batches(self, examples: Examples, rows: Array) -> Iterator[tuple[Array, Batch]]:
        """Rows of like length go together, to need little padding."""
        rows = rows[np.argsort(examples.x.lengths[rows], kind="stable")]
        size = evaluation_rows(self.task, self.settings)
        for k in range(0, len(rows), size):
            yield rows[k : k + size], examples.batch(rows[k : k + size])

    def _dropout(self, step: int) -> Dropout:
        if not self.settings.dropout:
            return NO_DROPOUT
        return Dropout(self.settings.dropout, np.random.default_rng([self.settings.seed, 3, step]))


def _forces(force: Any) -> list[Force]:
    """From one force or several, each a Force or its text."""
    listed = [force] if isinstance(force, str | Force) else force or []
    return [parse_force(one) if isinstance(one, str) else one for one in listed]
