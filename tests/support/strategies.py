"""Hypothesis strategies made from what the settings declare."""

from hypothesis import strategies as st

from gatelab import engine

# So that any of them trains in a moment.
SMALL = {
    "hidden": 5,
    "steps": 4,
    "batch": 40,
    "samples": 300,
    "length": 30,
    "features": 4,
    "embedding_size": 6,
    "threshold": 20.0,
    "dim": 6,
    "epochs": 2,
    "min_count": 9,
    "window": 12,
    "negatives": 8,
}


def values_of(preset, name, small=False):
    kind = preset.kind
    options = [st.none()] * (kind.is_optional(name) and name not in SMALL)
    if words := kind.choices(name) or (name == "corpus" and preset.task.corpora):
        options.append(st.sampled_from(words))
    if kind.kinds(name)[0] is bool:
        options.append(st.booleans())
    if bounds := kind.bounds(name):
        low, high = bounds[0], SMALL.get(name, bounds[1]) if small else bounds[1]
        options.append(st.integers(low, high) if isinstance(high, int) else st.floats(low, high))
    return st.one_of(options)


def any_changes(name, small=False):
    """Valid changes to a preset. The small ones always shrink the sizes."""
    preset = engine.PRESETS[name]
    used = {
        key: values_of(preset, key, small) for key in preset.kind.model_fields if preset.uses(key)
    }
    sizes = {
        key: used.pop(key)
        for key in ("hidden", "steps", "samples", "dim", "epochs")
        if small and key in used
    }
    return st.fixed_dictionaries(sizes, optional=used)
