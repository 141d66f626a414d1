"""Attention against central differences and PyTorch, and what it does for long inputs."""

import os

import numpy as np
import pytest
from networks import CELLS, EVEN, PADDED, exact_learner, random_task, whole_batch
from numpy.testing import assert_allclose

from gatelab import engine
from gatelab.engine import Force, GatelabError
from gatelab.engine.data.source import Source
from gatelab.engine.exporting import export
from gatelab.engine.networks.dense import Dropout
from gatelab.engine.networks.gradient_check import check_gradients, whole_gradient
from gatelab.engine.recurrent.limits import count_weights
from gatelab.engine.saving import from_bytes

DEEP = {"attention": True, "hidden": 2, "layers": 2, "bidirectional": True, "embedding_size": 3}


@pytest.fixture(scope="module")
def reverser():
    return engine.train("reverse", attention=True, length=8, steps=700)


@pytest.mark.parametrize("cell", CELLS)
@pytest.mark.parametrize("forces", [[], [Force("attention", 1, step=2), Force("h", 0.5, 1, 1)]])
def test_its_gradients_agree_with_central_differences(cell, forces):
    task = random_task("translate", PADDED)
    network = exact_learner(task, cell=cell, **DEEP).network
    assert count_weights(task, network.settings) == network.size

    def dropout():
        return Dropout(0.2, np.random.default_rng(1))

    assert all(c.agrees for c in check_gradients(network, whole_batch(task), forces, 2, dropout))


def test_padding_gets_no_weight_and_changes_nothing():
    task = random_task("translate", PADDED)
    network = exact_learner(task, **DEEP).network
    together = network.forward(whole_batch(task))
    for row, length in enumerate(PADDED):
        alone = network.forward(task.train.batch(np.array([row]))).outputs[..., 0]
        assert_allclose(together.outputs[: len(alone), :, row], alone, atol=1e-12)
        assert not together.attention.weights[row, length:].any()


@pytest.mark.parametrize("lengths", [EVEN, PADDED])
def test_its_export_gives_the_same_loss_and_gradients_in_pytorch(lengths):
    if not os.environ.get("CI"):
        pytest.importorskip("torch")
    from benchmarks.peer import Model

    task = random_task("translate", lengths)
    network, batch = exact_learner(task, **DEEP).network, whole_batch(task)
    model = Model(network)
    loss = model.loss(model(batch), batch)
    loss.backward()
    assert network.learn_from(network.forward(batch)) == pytest.approx(loss.item(), abs=1e-12)
    ours = network.named(whole_gradient(network))
    assert_allclose(ours["embedding.W"], model.embedding.weight.grad, atol=1e-12)
    assert_allclose(ours["decoder.embedding.W"], model.decoder_embedding.weight.grad, atol=1e-12)


def test_it_looks_at_the_mirrored_digit_and_can_be_made_to_look_elsewhere(reverser):
    reading = reverser.inspect("3141592")
    assert reading.output == "2951413"
    assert reading.attention.shape == (8, 7)
    assert reading.as_json()["attention"] == reading.attention.tolist()
    assert (reading.attention[:7].argmax(axis=1) == np.arange(7)[::-1]).sum() >= 5
    forced = reverser.inspect("3141592", "attention=1@4")
    assert forced.attention[3].tolist() == [1, 0, 0, 0, 0, 0, 0]
    assert forced.output[:3] == "295" and forced.output[3] != "1"


def test_it_is_saved_and_its_export_comes_back(reverser, tmp_path):
    export(reverser, "pytorch", tmp_path / "weights")
    for run in from_bytes(Source("run", reverser.to_bytes())), engine.load(tmp_path / "weights"):
        assert_allclose(run.inspect("31415").attention, reverser.inspect("31415").attention)


def test_where_it_cannot_be_it_is_refused(reverser):
    with pytest.raises(GatelabError, match="does not use the setting attention"):
        engine.start("adding", attention=True)
    with pytest.raises(GatelabError, match="has 3 places"):
        reverser.inspect("314", "attention=4@1")
    with pytest.raises(GatelabError, match="no gate “attention”"):
        engine.start("reverse").inspect("314", "attention=1@1")
