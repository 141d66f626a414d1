import numpy as np
import pytest

from gatelab.engine.messages import GatelabError
from gatelab.engine.word2vec.export import projector_files, word2vec_text
from gatelab.engine.word2vec.projection import Atlas, pca, tsne
from gatelab.engine.word2vec.vectors import Vectors

WORDS = ["king", "queen", "man", "woman", "new york", "new_york", "\t", "왕"]


@pytest.fixture
def vectors():
    inputs, outputs = np.random.default_rng(0).normal(size=(2, 8, 5)).astype(np.float32)
    inputs[:4] = [[1, 1, 0, 0, 0], [1, 0, 1, 0, 0], [0, 1, 0, 1, 0], [0, 0, 1, 1, 0]]
    return Vectors(WORDS, inputs, outputs, np.ones(8))


def test_an_analogy_leaves_out_its_three_words(vectors):
    answers = vectors.analogy("man", "King ", "woman")
    assert answers[0] == ("queen", pytest.approx(1))
    assert {word for word, _ in answers} == set(WORDS) - {"man", "king", "woman"}


def test_an_unknown_word_gets_near_spellings(vectors):
    with pytest.raises(GatelabError, match=r"“quean” is not in the vocabulary.*queen"):
        vectors.most_similar("quean")


def test_an_axis_runs_from_one_word_to_the_other(vectors):
    np.testing.assert_allclose(vectors.along("man", "woman")[:4], [-0.5, 0.5, -0.5, 0.5], atol=1e-6)


def test_gensim_loads_the_export_and_finds_the_same_neighbours(vectors, tmp_path):
    gensim = pytest.importorskip("gensim")
    (tmp_path / "vectors.txt").write_bytes(b"".join(word2vec_text(vectors)))
    loaded = gensim.models.KeyedVectors.load_word2vec_format(tmp_path / "vectors.txt")
    np.testing.assert_array_equal(loaded.vectors, vectors.inputs)
    assert loaded.index_to_key[4:] == ["new_york_", "new_york", "_", "왕"]
    ours, theirs = vectors.most_similar("왕"), loaded.most_similar("왕")
    assert [score for _, score in ours] == pytest.approx([score for _, score in theirs], abs=1e-6)


def test_the_projector_files_have_a_line_a_word_and_no_header(vectors):
    files = {
        name: b"".join(text).decode().splitlines()
        for name, text in projector_files(vectors).items()
    }
    assert files["metadata.tsv"] == [*WORDS[:4], "new_york_", "new_york", "_", "왕"]
    read = np.loadtxt(files["vectors.tsv"], np.float32, delimiter="\t")
    np.testing.assert_array_equal(read, vectors.inputs)


def test_pca_matches_scikit_learn(vectors):
    from sklearn.decomposition import PCA

    ours, theirs = pca(vectors.inputs, 3), PCA(3).fit(vectors.inputs)
    assert ours.variance_kept == pytest.approx(theirs.explained_variance_ratio_.sum())
    expected = np.abs(theirs.transform(vectors.inputs))
    np.testing.assert_allclose(np.abs(ours(vectors.inputs)), expected, atol=1e-4)


@pytest.mark.parametrize("count", [2, 4, 8])
def test_tsne_draws_very_few_words(vectors, count):
    points = tsne(vectors.unit[:count])
    assert points.shape == (count, 2) and np.isfinite(points).all()


def test_the_map_stays_still_when_its_two_axes_trade_places():
    cloud = np.random.default_rng(0).normal(size=(500, 4))
    snapshots = [cloud * [1.1, 0.9, 0.1, 0.1], cloud * [0.9, 1.1, 0.1, 0.1]]
    (first, second), kept = Atlas(snapshots.__getitem__).up_to(1)
    assert np.abs(second - first).max() < 0.6 and kept > 0.9
