"""The cells that come with gatelab, under the names that the `cell` setting takes."""

from .cell import Cell
from .gru import GRU
from .lstm import LSTM
from .rnn import RNN

CELLS: dict[str, type[Cell]] = {"rnn": RNN, "gru": GRU, "lstm": LSTM}
USUAL_CELL, GATELESS_CELL = "lstm", "rnn"
