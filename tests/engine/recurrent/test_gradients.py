"""Backpropagation through time against central differences, for every kind of network."""

import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from networks import CELLS, KINDS, PADDED, LeakyLSTM, exact_learner, random_task, whole_batch

from gatelab.engine import Force, cells
from gatelab.engine.networks.dense import Dropout
from gatelab.engine.networks.gradient_check import NUDGE, check_gradients, whole_gradient


def same_dropout(rate):
    return (lambda: Dropout(rate, np.random.default_rng(1))) if rate else Dropout


def assert_right_along_a_direction(network, batch, forces=(), rate=0.0):
    """Nudges all the weights at once, so that two passes check every entry of the gradient."""
    weights, dropout = network.weights.copy(), same_dropout(rate)
    direction = np.zeros(network.size)
    for part in network.named(direction).values():
        part[:] = np.random.default_rng(part.size).normal(size=part.shape)

    def loss(nudge):
        network.weights[:] = weights + nudge * direction
        return network.learn_from(network.forward(batch, forces, dropout()))

    measured = (loss(NUDGE / 10) - loss(-NUDGE / 10)) / (NUDGE / 5)
    loss(0)
    assert whole_gradient(network) @ direction == pytest.approx(measured, abs=1e-7)


@pytest.mark.parametrize(("cell", "shape", "bidirectional"), KINDS)
def test_every_combination(cell, shape, bidirectional):
    gates = cells.CELLS[cell].about.gates
    forced = [(), [Force("h", 0.5, 2, 1)] + [Force(gate, 0.5, 1, 2) for gate in gates]]
    for lengths, layers, embedding, penalty in itertools.product(
        ([3, 3], [2, 3, 1]), (1, 2), (0, 2), (0, 0.5)
    ):
        task = random_task(shape, lengths)
        network = exact_learner(
            task,
            cell=cell,
            hidden=2,
            layers=layers,
            bidirectional=bidirectional,
            embedding_size=embedding,
            gate_penalty=penalty,
        ).network
        for forces, rate in itertools.product(forced, (0, 0.3)):
            assert_right_along_a_direction(network, whole_batch(task), forces, rate)


@settings(max_examples=60)
@given(st.sampled_from(KINDS), st.lists(st.integers(1, 6), min_size=1, max_size=4), st.data())
def test_each_parameter_over_random_sizes(kind, lengths, data):
    cell, shape, bidirectional = kind
    hidden, layers, features = (data.draw(st.integers(1, 4)) for _ in range(3))
    task = random_task(
        shape, lengths, data.draw(st.booleans()), data.draw(st.booleans()), features=features
    )
    network = exact_learner(
        task,
        cell=cell,
        hidden=hidden,
        layers=layers,
        bidirectional=bidirectional,
        embedding_size=data.draw(st.integers(0, 3)),
        gate_penalty=data.draw(st.sampled_from([0, 0.3])),
        forget_bias=data.draw(st.sampled_from([0, 1, "chrono"])),
        seed=data.draw(st.integers(0, 99)),
    ).network
    places = (st.none() | st.integers(1, most) for most in (max(lengths), hidden, layers))
    force = st.builds(
        Force, st.sampled_from([*network.cell.about.gates, "h"]), st.just(0.5), *places
    )
    forces = data.draw(st.lists(force, max_size=3))
    dropout = same_dropout(data.draw(st.sampled_from([0, 0.4])))
    comparisons = check_gradients(network, whole_batch(task), forces, 2, dropout)
    assert [comparison.name for comparison in comparisons if not comparison.agrees] == []


@pytest.mark.parametrize(
    ("cell", "gate"), [(cell, gate) for cell in CELLS for gate in cells.CELLS[cell].about.gates]
)
def test_no_gradient_flows_into_a_gate_forced_to_a_half(cell, gate):
    task = random_task("last", PADDED)
    network = exact_learner(task, cell=cell, gate_penalty=0.1).network
    comparisons = check_gradients(network, whole_batch(task), [Force(gate, 0.5)])
    assert all(comparison.agrees for comparison in comparisons)
    own = [c.backpropagated for c in comparisons if c.name.endswith(f"_{gate}")]
    assert own and not np.concatenate(own).any()


def test_the_check_catches_a_wrong_backward_pass(monkeypatch):
    monkeypatch.setitem(cells.CELLS, "lstm", LeakyLSTM)
    task = random_task("last", PADDED)
    comparisons = check_gradients(exact_learner(task).network, whole_batch(task))
    wrong = {comparison.name for comparison in comparisons if not comparison.agrees}
    assert "layer1.forward.W_g" in wrong and "head.W" not in wrong
