"""run.gradients, against central differences through a forward pass that is written here."""

import numpy as np
import pytest
from networks import DEEP, KINDS, PADDED, random_task, run_of

from gatelab import engine
from gatelab.engine import LSTM, Cell, GatelabError, sigmoid, tanh
from support.harness import ROOT

X = np.random.default_rng(0).random((4, 3)).astype(np.float32)
NUDGE = 1e-6
OWN = [str(path) for path in sorted((ROOT / "examples" / "cells").glob("*.py"))]


def loss_with_nudge(run, name, step, unit, nudge):
    network = run.learner.network_at(dtype=np.float64)
    cell = network.stack.layers[0][0]
    about, here = cell.about, nudge * (np.arange(cell.hidden) == unit)
    states = [np.zeros(cell.hidden) for _ in about.states]
    for t, x in enumerate(X):
        a = dict(zip(about.a, (cell.W @ [*x, 1, *states[0]]).reshape(-1, cell.hidden)))
        if t == step and name in a:
            a[name] = a[name] + here
        states = list(about.step(*a.values(), *states)[: len(states)])
        if t == step and name == "c":
            c = states[1] + here
            states = [sigmoid(a["a_o"] + a.get("a_po", 0) * c) * np.tanh(c), c]
        if t == step and name == "h":
            states[0] = states[0] + here
    logits = network.head.W @ [*states[0], 1]
    return np.logaddexp(*logits) - logits[1]


@pytest.mark.parametrize("cell", ["rnn", "gru", "lstm", *OWN], ids=lambda cell: cell[-12:])
def test_each_state_and_sum_has_its_whole_gradient(cell):
    run = engine.start("sum-threshold", cell=cell, hidden=2, length=4, samples=8, init="normal")
    run.learner.state[0] *= 8  # large enough weights for every path to count
    gradients, about = run.gradients(X, "below"), run.learner.network.cell.about
    assert gradients.loss == pytest.approx(loss_with_nudge(run, "", 0, 0, 0))
    for name in (*about.states, *about.a):
        up, down = (
            np.array(
                [[loss_with_nudge(run, name, t, k, nudge) for k in range(2)] for t in range(4)]
            )
            for nudge in (NUDGE, -NUDGE)
        )
        measured = (up - down) / (2 * NUDGE)
        assert getattr(gradients, f"d{name}") == pytest.approx(measured, abs=1e-7), name


@pytest.mark.parametrize(("cell", "shape", "both"), KINDS)
def test_in_every_layer_the_shares_add_up_and_the_keep_gate_passes_its_part(cell, shape, both):
    run = run_of(random_task(shape, PADDED), cell=cell, hidden=2, **DEEP | {"bidirectional": both})
    target = "bc" if shape in ("generate", "translate") else "b"
    layers = run.gradients("a" if shape == "generate" else "a c d", target).layers
    assert len(layers) == 2 * (1 + both) + 2 * (shape == "translate")
    for layer in layers:
        values = layer.values
        for name, gradient in values.cell.named(values.cell.dW).items():
            assert layer.shares(name).sum(axis=0) == pytest.approx(gradient, abs=1e-12)
        keep = values.cell.about.with_role("keep")
        order = slice(None, None, 1 if values.direction == "forward" else -1)
        passed = (getattr(values, keep) if keep else 0) * layer.on_belt
        assert layer.along_belt[order][:-1] == pytest.approx(passed[order][1:], abs=1e-9)


def test_a_forget_gate_forced_shut_lets_nothing_back_along_the_belt():
    gradients = engine.start("sum-threshold", samples=8).gradients(X, 0, force=["f=0@3", "i=0@3"])
    assert not gradients.along_belt[1].any()
    assert gradients.dc[2].all()


def test_a_cell_needs_no_source_and_may_call_any_numpy_function():
    names = {"sigmoid": sigmoid, "tanh": tanh, "np": np}
    exec(
        "def step(a_f, a_i, a_g, a_o, h_prev, c_prev):\n"
        "    f, i, g, o = sigmoid(a_f), sigmoid(a_i), tanh(a_g), sigmoid(a_o)\n"
        "    c = np.where(f >= 0, f * c_prev + i * g, 0)\n"
        "    return o * tanh(c), c, f, i, g, o",
        names,
    )
    typed = type("Typed", (Cell,), {"step": names["step"], "values": LSTM.values})
    own, usual = (engine.start("sum-threshold", cell=cell, samples=8) for cell in (typed, "lstm"))
    assert own.gradients(X, 0).dc == pytest.approx(usual.gradients(X, 0).dc, abs=1e-7)


def test_a_target_may_be_one_for_each_timestep_or_a_number_in_the_users_units():
    run = engine.start("durian", samples=8)
    last, each = (run.gradients("I like apples", t) for t in ("apples", [None, None, 0]))
    assert (
        last.loss
        == each.loss
        == pytest.approx(-np.log(run.inspect("I like apples").output["apples"]))
    )
    run = engine.start("forecast")
    forecast = run.inspect(run.task.example()).output
    assert run.gradients(run.task.example(), forecast).loss == pytest.approx(0, abs=1e-9)
    assert run.gradients(run.task.example(), forecast + 50).loss > 0.01


@pytest.mark.parametrize("target", ["mango", 2, -1.5, None, [0, 1], {}, [[0], [1, 0], [1]]])
def test_a_bad_target_is_named(target):
    with pytest.raises(GatelabError, match="target"):
        engine.start("durian", samples=8).gradients("I like apples", target)
