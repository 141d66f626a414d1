"""Every preset, by name."""

from importlib import import_module
from pathlib import Path

from ..messages import GatelabError, _, listing, shorten
from .preset import Preset

GROUPS = ("sum_threshold", "gates", "memory", "shapes", "real", "word2vec")
PRESETS: dict[str, Preset] = {
    preset.name: preset
    for group in GROUPS
    if (Path(__file__).parent / f"{group}.py").exists()
    for preset in import_module(f".{group}", __name__).PRESETS
}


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
