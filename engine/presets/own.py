"""The preset behind `engine.fit`, and behind a model that was trained elsewhere."""

from typing import Any

from ..learning import Array
from ..messages import N_
from ..tasks.arrays import Amounts, Arrays
from ..tasks.imported import Imported
from .models import RECURRENT
from .preset import Preset


class BroughtIn(Arrays):
    """Opens whichever of them a saved run holds."""

    has_symbols, shape = True, "translate"  # so an imported model may have their settings too

    @classmethod
    def unpack(cls, info: dict[str, Any], arrays: dict[str, Array]) -> Any:
        of_arrays = Arrays if info["labels"] else Amounts
        return (Imported if info["facts"].get("is_imported") else of_arrays).unpack(info, arrays)


PRESETS = [
    Preset(
        "arrays",
        N_("Your arrays or model"),
        N_(
            "Load a run from engine.fit, or a PyTorch model as safetensors. "
            "Until then: does a wave speed up or slow down?"
        ),
        BroughtIn,
        RECURRENT,
        {"hidden": 16},
    )
]
