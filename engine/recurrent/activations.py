"""The gates' squashing functions and their slopes.

σ(a) = tanh(a/2)/2 + 1/2. The time loop halves the sigmoid gates' weights, so one tanh serves
every gate of a step at once, and unlike exp it cannot overflow.
"""

import numpy as np

from ..learning import Array

# NumPy takes longer to convert a Python number than to use it on a small array.
HALF = np.array(0.5, np.float32)
ONE = np.array(1, np.float32)


def to_sigmoid(tanh_of_half: Array) -> Array:
    """Turns tanh(a/2) into σ(a), in place."""
    tanh_of_half *= HALF
    tanh_of_half += HALF
    return tanh_of_half


def sigmoid_slope(y: Array) -> Array:
    """σ'(a), given y = σ(a)."""
    return y - y * y


def tanh_slope(y: Array) -> Array:
    """tanh'(a), given y = tanh(a)."""
    return ONE - y * y
