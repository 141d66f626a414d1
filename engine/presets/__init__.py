"""Every preset, by name."""

from ..messages import GatelabError, _, listing, shorten
from . import gates, memory, own, real, shapes, sum_threshold, word2vec
from .preset import Preset

GROUPS = (sum_threshold, gates, memory, shapes, real, own, word2vec)
PRESETS: dict[str, Preset] = {preset.name: preset for group in GROUPS for preset in group.PRESETS}


def find_preset(name: str) -> Preset:
    if name not in PRESETS:
        raise GatelabError(
            _(
                "There is no preset “{name}”. The presets are: {names}.",
                name=shorten(str(name)),
                names=listing(PRESETS),
            )
        )
    return PRESETS[name]
