"""The functions that squash a number into a range."""

import numpy as np

Array = np.ndarray


def tanh(a: Array) -> Array:
    """From −1 to 1."""
    return np.tanh(a)


def sigmoid(a: Array) -> Array:
    """From 0 to 1. This equals 1 / (1 + exp(−a)), and unlike exp it cannot overflow."""
    return 0.5 + 0.5 * tanh(0.5 * a)


def softmax(logits: Array) -> Array:
    """Probabilities over the V axis of V x B, or of T x V x B."""
    e = np.exp(logits - logits.max(axis=-2, keepdims=True))  # shifted, so that it cannot overflow
    return e / e.sum(axis=-2, keepdims=True)
