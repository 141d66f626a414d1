"""The settings of a recurrent run."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator

from ..cells import CELLS, USUAL_CELL
from ..cells.own import OwnCell, as_setting, offered
from ..messages import N_
from ..settings import TrainingSettings, setting


class RecurrentSettings(TrainingSettings):
    cell: Any = setting(
        USUAL_CELL, N_("Cell"), N_("What the network does at each timestep, and with which gates.")
    )
    hidden: int = setting(
        4,
        N_("Hidden units"),
        N_("How many numbers the cell carries between timesteps. Each has its own gates."),
        ge=1,
        le=512,
    )
    layers: int = setting(
        1, N_("Layers"), N_("Each further layer reads the h of the layer below."), ge=1, le=4
    )
    bidirectional: bool = setting(
        False, N_("Bidirectional"), N_("Adds a second cell that reads from the end to the start.")
    )
    attention: bool = setting(
        False,
        N_("Attention"),
        N_("For each output, the decoder may look back at all the encoder's states."),
    )
    optimizer: Literal["sgd", "adam"] = setting(
        "adam",
        N_("Optimiser"),
        N_("SGD follows the gradient as it is. Adam gives each weight a rate of its own."),
    )
    batch: int = setting(
        32, N_("Batch size"), N_("How many samples each update averages over."), ge=1, le=4096
    )
    steps: Annotated[int, Field(ge=1, le=200_000)] | None = setting(
        None,
        N_("Updates"),
        N_("How many times to change the weights. Unset, it follows the size of the data."),
    )
    clip: float = setting(
        1.0, N_("Clipping"), N_("Caps the gradient at this size. 0 turns it off."), ge=0, le=1000
    )
    clip_by: Literal["norm", "entry"] = setting(
        "norm",
        N_("Clip by"),
        N_(
            "By norm shrinks the whole gradient and keeps its direction. By entry cuts each number."
        ),
    )
    dropout: float = setting(
        0.0,
        N_("Dropout"),
        N_("The share of values between layers that training blanks, against memorising."),
        ge=0,
        le=0.9,
    )
    forget_bias: Annotated[float, Field(ge=-10, le=10)] | Literal["chrono"] = setting(
        1.0,
        N_("Forget bias"),
        N_(
            "Where the gate that keeps the belt's load starts: higher keeps more. "
            "Write chrono to spread the units over short and long memories."
        ),
    )
    init: Literal["uniform", "normal"] = setting(
        "uniform",
        N_("First weights"),
        N_("Uniform within ±1/√units, or the classic tutorial's 0.1 × normal with biases at 0."),
    )
    gate_penalty: float = setting(
        0.0,
        N_("Gate penalty (teaching aid)"),
        N_("Charges the cell for open gates, which makes the picture clean. 0 turns it off."),
        ge=0,
        le=1,
    )
    embedding_size: int = setting(
        0,
        N_("Embedding size"),
        N_("How many learnt numbers stand for each token. 0 feeds tokens in one-hot."),
        ge=0,
        le=512,
    )
    embeddings: Literal["random", "word2vec"] = setting(
        "random",
        N_("First embeddings"),
        N_("Start from random vectors, or from word2vec trained on the training rows."),
    )

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """A learner's cell is checked first, so that its own mistake is what gets named."""
        return super().changed({**changes, "cell": as_setting(changes.get("cell", self.cell))})

    @classmethod
    def choices(cls, name: str) -> tuple[str, ...]:
        return (*CELLS, *offered().cells) if name == "cell" else super().choices(name)

    @field_validator("cell")
    @classmethod
    def _is_a_cell(cls, value: Any) -> str:
        if not (isinstance(value, OwnCell) or (isinstance(value, str) and value in CELLS)):
            raise ValueError("no such cell")
        return value
