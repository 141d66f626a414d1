"""Recurrent cells, with backpropagation through time written out. Begin with rnn.py.

Shape letters: T timesteps, B sequences in a batch, D input features, H hidden units, V symbols.
Arrays are T x features x B: at one timestep, each sequence is a column, as in the textbook.
"""

from .cell import Cell
from .gru import GRU
from .lstm import LSTM
from .rnn import RNN
from .shipped import CELLS, GATELESS_CELL, USUAL_CELL

__all__ = ["CELLS", "GATELESS_CELL", "GRU", "LSTM", "RNN", "USUAL_CELL", "Cell"]
