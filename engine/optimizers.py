"""Optimisers, clipping and the decay of the learning rate.

An optimiser's `state` holds the weights in row 0 and whatever it remembers in the rows below.
"""

import math

import numpy as np

from .learning import Array

BETA1, BETA2, EPSILON = 0.9, 0.999, 1e-8


def sgd(state: Array, gradient: Array, rate: float, step: int) -> None:
    state[0] -= rate * gradient


def adam(state: Array, gradient: Array, rate: float, step: int) -> None:
    weights, mean, square = state[0], state[1], state[2]
    mean += (1 - BETA1) * (gradient - mean)
    square += (1 - BETA2) * (gradient * gradient - square)
    # Both averages start at 0, so early on they are too small by these factors.
    mean_bias, root_bias = 1 - BETA1 ** (step + 1), math.sqrt(1 - BETA2 ** (step + 1))
    weights -= (rate * root_bias / mean_bias) * mean / (np.sqrt(square) + EPSILON * root_bias)


OPTIMIZERS = {"sgd": (sgd, 1), "adam": (adam, 3)}  # each with the rows of its state


def clip(gradients: list[Array], limit: float, by: str) -> float:
    """Cap the gradients in place, and return the norm that they had. A limit of 0 is none."""
    norm = math.sqrt(sum(float(np.vdot(gradient, gradient)) for gradient in gradients))
    if 0 < limit < norm:
        for gradient in gradients:
            if by == "norm":
                gradient *= limit / norm
            else:
                np.clip(gradient, -limit, limit, out=gradient)
    return norm


def decayed(rate: float, step: int, steps: int) -> float:
    """The full rate for half of the run, then a straight line to 0."""
    return rate * min(1.0, 2 * (steps - step) / steps)
