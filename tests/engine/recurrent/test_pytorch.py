"""Outputs, gradients and the export against PyTorch's, stored by reference/make_pytorch.py."""

import numpy as np
import pytest
from networks import PYTORCH_MODELS, exact_learner, pytorch_answers, random_task, under, whole_batch
from numpy.testing import assert_allclose, assert_array_equal

from gatelab.engine.networks.gradient_check import whole_gradient
from gatelab.engine.networks.pytorch import state_dict


def places_of(network):
    """Where each exported number lies among the weights; -1 for a bias that only PyTorch has."""
    network.weights[:] = np.arange(network.size) + 1
    places = {name: exported.astype(int) - 1 for name, exported in state_dict(network).items()}
    network.weights[:] = 0
    return places


@pytest.mark.parametrize("case", PYTORCH_MODELS)
def test_matches_pytorch(case):
    shape, lengths, symbols, settings = PYTORCH_MODELS[case]
    task, theirs = random_task(shape, lengths, symbols, numeric=not symbols), pytorch_answers(case)
    network, weights = exact_learner(task, **settings).network, under("weights/", theirs)
    places = places_of(network)
    assert places.keys() == weights.keys()
    for name, place in places.items():
        network.weights[place[place >= 0]] = weights[name][place >= 0]
    for name, exported in state_dict(network).items():
        assert_array_equal(exported, weights[name], strict=True)

    batch = whole_batch(task)._replace(x=theirs["x"], y=theirs["y"])
    done = network.forward(batch)
    asked = np.ones(len(lengths), bool) if shape == "last" else batch.y >= 0
    assert_allclose(done.outputs.swapaxes(-1, -2)[asked], theirs["outputs"][asked], atol=1e-12)
    assert_allclose(network.learn_from(done), theirs["loss"], atol=1e-12)
    gradient = whole_gradient(network)
    for name, place in places.items():
        expected = theirs[f"gradient/{name}"][place >= 0]
        assert_allclose(gradient[place[place >= 0]], expected, atol=1e-12, err_msg=name)
