"""Imported models against the libraries that they came from."""

import io
import os
import zipfile

import numpy as np
import pytest
import safetensors.numpy
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from gatelab import engine
from gatelab.engine import GatelabError
from gatelab.engine.cells import CELLS
from gatelab.engine.data.source import Source
from gatelab.engine.exporting import exported
from gatelab.engine.importing.pytorch import from_torch_file
from gatelab.engine.saving import from_bytes

X = np.random.default_rng(0).normal(size=(7, 3)).astype(np.float32)
IDS = np.array([4, 1, 9, 9, 2])


def library(name):
    os.environ.setdefault("KERAS_BACKEND", "torch")
    return __import__(name) if os.environ.get("CI") else pytest.importorskip(name)


@pytest.fixture(scope="module")
def torch():
    return library("torch")


@pytest.fixture(scope="module")
def keras():
    return library("keras")


def close(ours, theirs):
    assert_allclose(ours, theirs.detach().numpy(), atol=1e-5, rtol=0)


@pytest.mark.parametrize("kind", ["RNN", "GRU", "LSTM"])
@pytest.mark.parametrize(("layers", "both", "bias"), [(1, False, False), (3, True, True)])
def test_a_torch_model_gives_torchs_numbers(torch, kind, layers, both, bias):
    rnn = getattr(torch.nn, kind)(3, 5, layers, bias=bias, bidirectional=both)
    head, table = torch.nn.Linear(5 + 5 * both, 4, bias), torch.nn.Embedding(10, 3)
    outputs, final = rnn(torch.from_numpy(X))
    final = (final[0] if kind == "LSTM" else final)[-1 - both :].flatten()
    reading = engine.from_torch(rnn, head).inspect(X)
    close(reading.raw, head(final))
    close(list(reading.output.values()), head(final).softmax(0))
    close(np.hstack([layer.h for layer in reading.layers[-1 - both :]]), outputs)

    tagger = engine.from_torch(rnn, head, table, every_step=True, words=list("abcdeAghij"))
    reopened = from_bytes(Source("run", tagger.to_bytes()))
    for typed in IDS, "e b j j c":
        close(reopened.inspect(typed).raw, head(rnn(table(torch.from_numpy(IDS)))[0]))
    assert reopened.task.read("a A").tolist() == [0, 5]
    assert "no head" in engine.from_torch(rnn).inspect(X).warning


def test_a_checkpoint_with_its_own_names_opens_on_the_command_line_alone(torch):
    nn = torch.nn
    model = nn.ModuleDict({"fc": nn.Linear(4, 1), "gru": nn.GRU(4, 4), "emb": nn.Embedding(10, 4)})
    torch.save({"epoch": 3, "model": model.state_dict()}, file := io.BytesIO())
    expected = model.fc(model.gru(model.emb(torch.from_numpy(IDS)))[0][-1])
    tensors = safetensors.numpy.save({k: w.numpy() for k, w in model.state_dict().items()})
    source = Source("model.pt", file.getvalue())
    for run in from_torch_file(source), from_bytes(Source("m", tensors)), engine.from_torch(model):
        close([run.inspect(IDS).output], expected)
    with pytest.raises(GatelabError, match="Convert it first"):
        from_bytes(source)


def test_what_torch_has_and_gatelab_lacks_is_refused_by_name(torch):
    nn = torch.nn
    for model, named in [
        (nn.RNN(3, 4, nonlinearity="relu"), "nonlinearity=relu"),
        (nn.LSTM(3, 4, proj_size=2), "proj_size=2"),
        (nn.LSTM(3, 4, proj_size=2).state_dict(), "weight_hr_l0"),
        (nn.ModuleList([nn.GRU(3, 4), nn.LayerNorm(4)]), "LayerNorm"),
        (nn.ModuleList([nn.GRU(3, 4), nn.GRU(4, 4)]), "several recurrent modules"),
        (nn.ModuleList([nn.GRU(3, 4), nn.Linear(4, 4), nn.Linear(4, 2)]), "second linear"),
        (nn.ModuleList([nn.GRU(3, 4), nn.Linear(9, 2)]), r"head.weight \(2, 9\)"),
        (nn.Linear(3, 4), "no recurrent layer"),
        (nn.GRU(3, 4, 5), "layers cannot be"),
    ]:
        with pytest.raises(GatelabError, match=named):
            engine.from_torch(model)


def randomised(keras, layers, shape=(None, 3)):
    model, rng = keras.Sequential([keras.Input(shape), *layers]), np.random.default_rng(1)
    model.set_weights([rng.uniform(-0.7, 0.7, w.shape) for w in model.get_weights()])
    return model


@pytest.mark.parametrize("kind", ["SimpleRNN", "GRU", "LSTM"])
def test_a_keras_model_gives_kerass_numbers(keras, kind):
    L, cell = keras.layers, getattr(keras.layers, kind)
    plain = randomised(keras, [cell(4, use_bias=False), L.Dense(1)])
    close([engine.from_keras(plain).inspect(X).output], plain(X[None])[0])

    wide, narrow = L.Bidirectional(cell(6, return_sequences=True)), L.Bidirectional(cell(3))
    text = [L.Embedding(10, 2, mask_zero=True), wide, L.Dropout(0.5), narrow, L.Dense(1, "sigmoid")]
    deep = randomised(keras, text, (None,))
    close([engine.from_keras(deep).inspect(IDS).output["1"]], deep(IDS[None])[0])
    with pytest.raises(GatelabError, match="0 is padding"):
        engine.from_keras(deep).inspect([3, 0])

    each = [cell(4, return_sequences=True), L.TimeDistributed(L.Dense(3)), L.Softmax()]
    tagger = randomised(keras, each)
    functional = keras.Model(tagger.inputs[0], tagger.outputs[0])
    close(engine.from_keras(functional).inspect(X).answers, tagger(X[None])[0])


def test_what_keras_has_and_gatelab_lacks_is_refused_by_name(keras):
    L = keras.layers
    for layers, named in [
        ([L.GRU(2, reset_after=False)], "reset_after=False"),
        ([L.LSTM(2, activation="relu")], "activation=relu"),
        ([L.LSTM(2, go_backwards=True)], "go_backwards=True"),
        ([L.Bidirectional(L.LSTM(2), merge_mode="sum")], "merge_mode=sum"),
        ([L.Conv1D(2, 2), L.LSTM(2)], "Conv1D"),
        ([L.GRU(2, return_sequences=True), L.LSTM(2)], "different cells"),
        ([L.LSTM(2), L.Dense(3, "relu"), L.Dense(1)], "further layer"),
        ([L.LSTM(2), L.Dense(3, "sigmoid")], "activation=sigmoid"),
    ]:
        with pytest.raises(GatelabError, match=named):
            engine.from_keras(randomised(keras, layers))


@pytest.mark.parametrize(
    "preset", ["sum-threshold", "adding", "word-sense", "names", "dates", "melody", "digit-caption"]
)
def test_gatelabs_own_export_comes_back_in(preset):
    run = engine.start(preset, hidden=3, layers=2, cell="gru")
    back = from_bytes(Source("weights", exported_bytes(run)))
    x = run.task.scored.x[0]
    ours, theirs = run.inspect(run.task.write(x)), back.inspect(x)
    assert_allclose(theirs.answers[:5], ours.answers[:5], atol=1e-3)
    assert back.learner.state_dict().keys() == run.learner.state_dict().keys()
    assert (back.task.words, back.task.labels) == (run.task.words, run.task.labels)
    assert np.isnan(back.score) and back.inspect(back.task.example()).layers


def exported_bytes(run):
    (content,) = exported(run, "pytorch")["weights.safetensors"]
    return content if isinstance(content, bytes) else b"".join(content)


SOUND = engine.start("durian", layers=2, embedding_size=2).learner.state_dict()
shapes = st.lists(st.integers(0, 5), max_size=3).map(tuple)


@given(st.dictionaries(st.sampled_from([*SOUND, "start.weight", "x"]), st.none() | shapes))
def test_a_state_dict_of_any_shapes_opens_or_gets_a_message(changes):
    weights = SOUND | {k: None if s is None else np.ones(s, "f") for k, s in changes.items()}
    content = safetensors.numpy.save({k: w for k, w in weights.items() if w is not None})
    try:
        run = from_bytes(Source("model", content))
    except GatelabError:
        return
    assert run.inspect(run.task.example()).layers


def test_a_torch_file_that_unpacks_past_the_limit_is_refused_unopened(monkeypatch):
    monkeypatch.setattr("gatelab.engine.importing.pytorch.MOST_UNPACKED_MB", 1)
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("model/data/0", bytes(2_000_000))
    with pytest.raises(GatelabError, match="over 1 MB"):
        from_torch_file(Source("model.pt", file.getvalue()))


def test_a_shipped_cell_that_pytorch_lacks_does_not_stop_an_import(torch, monkeypatch):
    monkeypatch.setitem(CELLS, "other", type("Other", (CELLS["gru"],), {"pytorch_order": ()}))
    assert engine.from_torch(torch.nn.GRU(3, 4).state_dict()).settings.cell == "gru"
