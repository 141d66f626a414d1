"""A many-to-one run's training step in JAX: one `jit` around `scan`, the loss, clipping and Adam.

The inputs' part of every sum is one product before the scan, which is JAX's usual and quicker way.
"""

import math
from collections.abc import Callable
from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
from jax.nn import sigmoid

from gatelab.engine import Run
from gatelab.engine.batches import Batch
from gatelab.engine.optimizers import BETA1, BETA2, EPSILON


def rnn(of_x, of_h, h):
    return (jnp.tanh(of_x + of_h),)


def gru(of_x, of_h, h):
    (x_r, x_z, x_n), (h_r, h_z, h_n) = jnp.split(of_x, 3, axis=1), jnp.split(of_h, 3, axis=1)
    z = sigmoid(x_z + h_z)
    return (z * h + (1 - z) * jnp.tanh(x_n + sigmoid(x_r + h_r) * h_n),)


def lstm(of_x, of_h, h, c):
    i, f, g, o = jnp.split(of_x + of_h, 4, axis=1)
    c = sigmoid(f) * c + sigmoid(i) * jnp.tanh(g)
    return sigmoid(o) * jnp.tanh(c), c


CELLS = {"rnn": (rnn, 1), "gru": (gru, 1), "lstm": (lstm, 2)}  # each with its number of states


def unroll(cell, weights, suffix, x):
    """h at every timestep, T x B x H."""
    step, states = CELLS[cell]
    W, U, b, b_h = (
        weights[f"rnn.{name}{suffix}"] for name in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
    )

    def one(state, of_x):
        of_h = state[0] @ U.T
        state = step(of_x, of_h + b_h if cell == "gru" else of_h, *state)
        return state, state[0]

    return jax.lax.scan(one, (jnp.zeros((x.shape[1], U.shape[1])),) * states, x @ W.T + b)[1]


def loss_of(settings, weights, x, lengths, y):
    T, rows = len(x), jnp.arange(len(y))

    def reverse(x):
        return x[::-1] if lengths is None else x[(lengths - 1 - jnp.arange(T)[:, None]) % T, rows]

    for layer in range(settings.layers):
        read = [unroll(settings.cell, weights, f"_l{layer}", x)]
        if settings.bidirectional:
            read.append(unroll(settings.cell, weights, f"_l{layer}_reverse", reverse(x)))
        x = jnp.concatenate([read[0], *map(reverse, read[1:])], axis=2)
    final = jnp.concatenate([h[-1] if lengths is None else h[lengths - 1, rows] for h in read], 1)
    logits = final @ weights["head.weight"].T + weights["head.bias"]
    return -jax.nn.log_softmax(logits)[rows, y].mean()


def update(settings, state, *batch):
    weights, mean, square, count = state
    loss, gradient = jax.value_and_grad(partial(loss_of, settings))(weights, *batch)
    norm = jnp.sqrt(sum((part**2).sum() for part in gradient.values()))
    gradient = jax.tree.map(lambda g: g * jnp.minimum(1, settings.clip / norm), gradient)
    mean = jax.tree.map(lambda m, g: BETA1 * m + (1 - BETA1) * g, mean, gradient)
    square = jax.tree.map(lambda s, g: BETA2 * s + (1 - BETA2) * g * g, square, gradient)
    rate = settings.lr * jnp.sqrt(1 - BETA2**count) / (1 - BETA1**count)
    weights = jax.tree.map(
        lambda w, m, s: w - rate * m / (jnp.sqrt(s) + EPSILON), weights, mean, square
    )
    return (weights, mean, square, count + 1), loss


def stepper(run: Run, batch: Batch) -> Callable[[], float]:
    """A compiled step on one batch, from the run's weights. Its first loss must be the run's."""
    weights = jax.tree.map(jnp.array, run.learner.state_dict())
    state = (weights, *(jax.tree.map(jnp.zeros_like, weights) for _ in range(2)), jnp.float32(1))
    given = jax.device_put((np.swapaxes(batch.x, 1, 2), batch.lengths, batch.y))
    compiled = jax.jit(partial(update, run.settings), donate_argnums=0)

    def step() -> float:
        nonlocal state
        state, loss = compiled(state, *given)
        return float(loss)

    network = run.learner.network
    assert math.isclose(step(), network.loss(network.forward(batch))[0], rel_tol=1e-4)
    return step
