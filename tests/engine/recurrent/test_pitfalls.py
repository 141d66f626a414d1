"""Faults that are common in hand-written recurrent networks."""

import numpy as np
import pytest
from networks import CELLS, KINDS, PADDED, exact_learner, random_task, run_of, whole_batch
from numpy.testing import assert_allclose, assert_array_equal

from gatelab import engine
from gatelab.engine import GatelabError
from gatelab.engine.networks.gradient_check import whole_gradient
from gatelab.engine.networks.losses import cross_entropy, squared_error
from gatelab.engine.tasks.examples import BatchOrder


@pytest.mark.parametrize(("cell", "shape", "bidirectional"), KINDS)
def test_padding_changes_neither_output_nor_gradient(cell, shape, bidirectional):
    task = random_task(shape, PADDED)
    settings = {"cell": cell, "layers": 2, "bidirectional": bidirectional, "embedding_size": 3}
    network, batch = exact_learner(task, **settings).network, whole_batch(task)
    together = network.forward(batch)
    network.learn_from(together)
    gradient = whole_gradient(network) * (batch.y >= 0).sum()
    for row in range(len(PADDED)):
        alone = network.forward(task.train.batch(np.array([row])))
        own = together.outputs[: len(alone.outputs), ..., row]
        assert_allclose(alone.outputs[..., 0], own, atol=1e-12)
        network.learn_from(alone)
        gradient -= whole_gradient(network) * alone.batch.y.size
    assert_allclose(gradient, 0, atol=1e-12)


@pytest.mark.parametrize("cell", CELLS)
def test_a_bidirectional_classifier_reads_each_directions_own_final_state(cell):
    task = random_task("last", [2, 6], symbols=False)
    network = exact_learner(task, cell=cell, bidirectional=True).network
    (forward, backward), x = network.stack.layers[0], task.train.x[0]
    finals = np.concatenate([forward.forward(x).h[-1], backward.forward(x[::-1]).h[-1]])
    assert_allclose(network.forward(whole_batch(task)).features[:, :1], finals)


@pytest.mark.parametrize("shape", ["next", "generate"])
def test_a_bidirectional_model_may_not_predict_the_next_token(shape):
    with pytest.raises(GatelabError, match="would see the answer"):
        run_of(random_task(shape, PADDED), bidirectional=True)


def test_the_recorded_gradient_is_the_one_before_clipping():
    clipped, free = (engine.start("adding", samples=64, clip=c).advance(1) for c in (1e-3, 0))
    assert clipped.history[1].gradient_norm == free.history[1].gradient_norm > 0.1
    assert np.linalg.norm(clipped.learner.network.gradient) == pytest.approx(1e-3, rel=1e-4)


def test_fewer_rows_than_one_batch_are_all_trained_on():
    few, exact = (engine.train("sum-threshold", samples=3, batch=b, steps=50) for b in (64, 3))
    assert few.history[-1].loss < few.history[0].loss / 2
    assert_array_equal(few.learner.state, exact.learner.state)


def test_one_class_only_names_the_cause():
    with pytest.raises(GatelabError, match="one class"):
        engine.start("sum-threshold", threshold=100)


@pytest.mark.parametrize("nothing", ["[]", [], np.zeros((0, 3))])
def test_an_empty_input_names_the_cause(nothing):
    with pytest.raises(GatelabError, match="empty"):
        engine.start("one-sample").inspect(nothing)


@pytest.mark.parametrize("loss", [cross_entropy, squared_error])
@pytest.mark.parametrize("shape", [(), (1,), (4, 1), (1, 4), (3,)])
def test_labels_of_the_wrong_shape_are_never_broadcast(loss, shape):
    with pytest.raises(GatelabError, match="shape"):
        loss(np.zeros((1, 4)), np.zeros(shape, int))


@pytest.mark.parametrize(
    ("preset", "length"), [("sum-threshold", 2), ("adding", 2), ("first-symbol", 5)]
)
def test_held_out_data_shares_no_row_with_training(preset, length):
    task = engine.start(preset, length=length, samples=3000).task
    train, held_out = (
        {examples.x[row].tobytes() for row in range(len(examples))}
        for examples in (task.train, task.held_out)
    )
    assert not train & held_out


def test_the_baseline_follows_the_commonest_class():
    # The total of 15 uniform numbers is close to normal, and this is its 95th percentile.
    threshold = 7.5 + 1.645 * (15 / 12) ** 0.5
    task = engine.start("sum-threshold", threshold=threshold, samples=10).task
    assert task.baseline == pytest.approx(0.95, abs=0.01)


@pytest.mark.parametrize("by_length", [False, True])
def test_each_epoch_trains_on_every_row_once(by_length):
    order = BatchOrder(random_task("last", [1, 2, 3, 4] * 26).train, 10, 0, by_length)
    epochs = [np.concatenate([order.rows(11 * e + k) for k in range(11)]) for e in (0, 1)]
    assert sorted(epochs[0]) == sorted(epochs[1]) == list(range(104))
    assert (epochs[0] != epochs[1]).any()


@pytest.mark.parametrize("kind", [engine.RNN, engine.GRU, engine.LSTM])
def test_a_cell_alone_refuses_arrays_of_the_wrong_shape(kind):
    cell = kind(3, 4)
    trace = cell.forward(np.ones((5, 3)))
    assert trace.h.shape == (5, 4, 1)
    with pytest.raises(GatelabError, match="3 features"):
        cell.forward(np.ones((5, 1)))
    with pytest.raises(GatelabError, match="shape"):
        cell.backward(trace, np.ones((4, 1)))
