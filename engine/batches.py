"""Where data meets a network: the shape of a task's rows, and a batch of them."""

from typing import Literal, NamedTuple

import numpy as np

END = 0  # the symbol that ends a written sequence; it is also what the writer starts from

# last: one answer after the last timestep.   every: an answer at each timestep.
# next: the next symbol at each timestep.     generate: a sequence from one input.
# translate: a sequence from a sequence, through an encoder and a decoder.
Shape = Literal["last", "every", "next", "generate", "translate"]

# What a memory must do only now and then to solve a task: take something in, or give it out.
Seldom = tuple[Literal["write", "show"], ...]


class Blueprint(NamedTuple):
    """What goes in and what must come out."""

    shape: Shape
    inputs: int  # features at a timestep, or symbols in the vocabulary
    symbols: bool  # whether the inputs are symbols
    outputs: int  # classes, or 1 for a number
    numeric: bool = False  # whether the answer is a number
    seldom: Seldom = ()

    @property
    def writes(self) -> bool:
        """Whether the answer is a sequence of its own, written a symbol at a time."""
        return self.shape in ("generate", "translate")


class Batch(NamedTuple):
    x: np.ndarray  # T x D x B numbers, or T x B symbols
    lengths: np.ndarray | None  # None where no sequence is padded
    y: np.ndarray  # B, or timesteps x B with a label of -1 or a number of NaN where none is asked
    start: np.ndarray | None = None  # layers x states x H x B, where the sequences go on
