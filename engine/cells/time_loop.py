"""The one time loop: a cell says what happens at a timestep, and this repeats it, both ways.

NumPy runs these two functions as they stand, and training runs them compiled.

    W       the weights W, b and U side by side, with H rows for each of the cell's sums
    joined  T x (D + 1 + H) x B: x, a 1 and h_prev, so that one product gives W·x + b + U·h_prev
    values  (T + 1) x values x H x B: all that `step` returns, h first. Row 0 is the start
    d       (T + 1) x states x H x B: the loss's gradient for each state, dh first
    da      T x sums x H x B: its gradient for each sum
"""

import numpy as np

from ..compiler import Array, Elementwise, add_to
from .forces import Forces


def forward(
    step: Elementwise, W: Array, joined: Array, values: Array, forces: Forces | None
) -> None:
    """Fills in `values`, and each h_prev of `joined`."""
    H, B = values.shape[2:]
    for t in range(len(joined)):
        before, after = values[t], values[t + 1]
        np.copyto(joined[t, -H:], before[0])
        a = np.dot(W, joined[t]).reshape(len(W) // H, H, B)
        if forces is not None:
            forces.set_sums(t, a)
        step(a, before, after)
        if forces is not None:
            forces.set_h(t, after[0])


def backward(
    step_back: Elementwise,
    U_T: Array,
    joined: Array,
    values: Array,
    d: Array,
    da: Array,
    dW: Array,
    d_penalty: Array,
    truncate: int,
    forces: Forces | None,
) -> None:
    """Backpropagation through time. `d` starts as what the layers above ask of each timestep."""
    T, d_prev = len(joined), np.empty_like(d[0])
    for t in range(T - 1, -1, -1):
        if forces is not None:
            forces.cut_h(t, d[t + 1, 0])
        step_back(d[t + 1], values[t], values[t + 1], da[t], d_prev)
        if len(d_penalty):
            add_to(da[t], d_penalty[t])
        if forces is not None:
            forces.cut_sums(t, da[t])
        da_t = da[t].reshape(len(dW), da.shape[3])
        add_to(dW, np.dot(da_t, joined[t].T))  # every timestep used the same weights
        if t > 0 and (T - t) % truncate == 0:
            continue  # truncated: the state came through here, but no gradient goes back
        add_to(d[t], d_prev)  # straight back to the states before
        add_to(d[t, 0], np.dot(U_T, da_t))  # and to h_prev through the sums
