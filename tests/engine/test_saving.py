"""A saved run loads back equal. Anything else gives a clear error, and harms nothing."""

import json
import os
from contextlib import suppress

import numpy as np
import pytest
import safetensors.numpy
from hypothesis import given, settings
from hypothesis import strategies as st
from networks import assert_same_run

from gatelab import engine
from gatelab.engine import GatelabError, run_file, saving
from gatelab.engine.data.source import Source

SMALL = {"samples": 20, "steps": 8, "length": 5, "hidden": 2}
SAVED = [
    engine.start(preset, **SMALL).advance(4).to_bytes()
    for preset in ("sum-threshold", "adding", "first-symbol")
]
ODD_VALUES = [None, True, -1, 0, 3, 10**30, 0.5, float("nan"), float("inf"), "", "x", [], [1], {}]
ODD_ARRAYS = [
    lambda a: a[:0],
    lambda a: a[:1],
    lambda a: a[1:],
    lambda a: a[..., :1],
    lambda a: a[None],
    lambda a: a[..., None],
    lambda a: a.ravel(),
    lambda a: np.array(a.flat[0]),
    lambda a: a * 0,
    lambda a: a.astype(np.int64) - 1,
    lambda a: a.astype(np.int64) + 2**62,
    lambda a: a * np.nan,
    *(lambda a, kind=kind: a.astype(kind) for kind in ("?", "u1", "i4", "u8", "f2", "f4", "f8")),
]


def load(content):
    return saving.from_bytes(Source("lesson.run", content))


def parts(content):
    return json.loads(run_file.metadata_of(content)["run"]), safetensors.numpy.load(content)


def resealed(about, arrays, version=run_file.FORMAT_VERSION):
    """A file whose checksum is right, whatever it holds."""
    text, arrays = json.dumps(about), {name: array.copy() for name, array in arrays.items()}
    crc32 = run_file._checksum(text, arrays)
    metadata = {"gatelab_format": str(version), "run": text, "crc32": crc32}
    return safetensors.numpy.save(arrays, metadata)


def assert_usable_or_refused(content):
    with suppress(GatelabError):
        run = load(content)
        run.inspect(run.task.example(), snapshot=-1)
        json.dumps(run.advance(6).summary())


def places(tree):
    """Every (container, key) in nested JSON."""
    for key in tree if isinstance(tree, dict) else range(min(len(tree), 2)):
        yield tree, key
        if isinstance(tree[key], dict | list):
            yield from places(tree[key])


@pytest.mark.parametrize("preset", ["sum-threshold", "adding", "first-symbol"])
@pytest.mark.parametrize("changes", [{}, {"cell": "gru", "bidirectional": True}, {"lr": 1e9}])
def test_a_saved_run_loads_back_equal(tmp_path, preset, changes):
    run = engine.train(preset, **SMALL, **changes)
    run.save(tmp_path / "첫 run")
    loaded, example = engine.load(tmp_path / "첫 run"), run.task.example()
    assert_same_run(loaded, run)
    assert loaded.summary() == run.summary()
    assert loaded.inspect(example).as_json() == run.inspect(example).as_json()


@given(st.integers(0, len(SAVED[0]) - 1))
def test_a_truncated_file_is_named(size):
    with pytest.raises(GatelabError, match=r"lesson\.run .* cut short"):
        load(SAVED[0][:size])


@pytest.mark.parametrize(
    "content",
    [
        b"step,loss\n0,0.7\n",
        b"\xff" * 64,
        safetensors.numpy.save({"weight": np.ones(3)}),
        safetensors.numpy.save({"weight": np.ones(3)}, {"format": "pt"}),
    ],
    ids=["table", "noise", "weights", "weights with metadata"],
)
def test_a_foreign_file_is_named(content):
    with pytest.raises(GatelabError, match=r"not a gatelab run|no recurrent layer"):
        load(content)


def test_a_newer_format_asks_for_an_update():
    assert load(resealed(*parts(SAVED[0]))).step == 4
    with pytest.raises(GatelabError, match="Update gatelab"):
        load(resealed(*parts(SAVED[0]), version=run_file.FORMAT_VERSION + 1))


def test_a_failed_save_harms_nothing(tmp_path, monkeypatch):
    def disk_full(_descriptor):
        raise OSError(28, "No space left on device")

    (tmp_path / "run").write_bytes(SAVED[0])
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(GatelabError, match="No space left"):
        load(SAVED[1]).save(tmp_path / "run")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [SAVED[0]]


@pytest.mark.parametrize("name", ["file/run", "."])
def test_a_path_that_cannot_hold_a_file(tmp_path, name):
    (tmp_path / "file").touch()
    with pytest.raises(GatelabError, match="Cannot write"):
        load(SAVED[0]).save(tmp_path / name)
    with pytest.raises(GatelabError):
        engine.load(tmp_path / name)


@settings(max_examples=200)
@given(st.integers(0, 3000) | st.integers(0, len(SAVED[2]) - 1), st.integers(0, 255))
def test_a_changed_byte_is_noticed_or_harmless(place, byte):
    content = bytearray(SAVED[2])
    content[place] = byte
    with suppress(GatelabError):
        assert_same_run(load(bytes(content)), load(SAVED[2]))


@settings(max_examples=150)
@given(st.sampled_from(range(len(SAVED))), st.sampled_from(ODD_VALUES), st.data())
def test_odd_values_under_a_right_checksum(which, value, data):
    about, arrays = parts(SAVED[which])
    task = json.loads(arrays["task"].tobytes())
    found = [*places(about), *places(task)]
    container, key = found[data.draw(st.integers(0, len(found) - 1))]
    container[key] = value
    arrays["task"] = np.frombuffer(json.dumps(task).encode(), np.uint8)
    assert_usable_or_refused(resealed(about, arrays))


@settings(max_examples=150)
@given(st.sampled_from(range(len(SAVED))), st.sampled_from(ODD_ARRAYS), st.data())
def test_odd_arrays_under_a_right_checksum(which, damage, data):
    about, arrays = parts(SAVED[which])
    name = data.draw(st.sampled_from(sorted(arrays)))
    arrays[name] = damage(arrays[name])
    assert_usable_or_refused(resealed(about, arrays))
