from collections import Counter
from math import log

import numpy as np
import pytest

from gatelab import engine
from gatelab.engine.data.source import Source
from gatelab.engine.verdict import judge
from gatelab.engine.word2vec.counting import co_occurrences, factorise, ppmi
from gatelab.engine.word2vec.toy import ANALOGY
from gatelab.engine.word2vec.word_ids import BREAK

RNG, SIZE = np.random.default_rng(0), 30
SENTENCES = [RNG.integers(SIZE, size=RNG.integers(2, 9)).tolist() for _ in range(80)]
TEXT = np.array([word for sentence in SENTENCES for word in [*sentence, BREAK]], np.int32)


def by_hand(window):
    return Counter(
        (word, other)
        for sentence in SENTENCES
        for i, word in enumerate(sentence)
        for j, other in enumerate(sentence)
        if 0 < abs(i - j) <= window
    )


@pytest.mark.parametrize("window", [1, 3, 50])
def test_the_table_counts_each_neighbour_and_never_crosses_a_sentence(window):
    assert dict(co_occurrences(TEXT, SIZE, window).todok()) == by_hand(window)


@pytest.mark.parametrize("power", [1, 0.75])
def test_ppmi_is_the_textbooks(power):
    pairs, expected = by_hand(2), np.zeros((SIZE, SIZE))
    totals = [sum(pairs[word, other] for other in range(SIZE)) for word in range(SIZE)]
    for (word, other), count in pairs.items():
        p_both, p_word = count / pairs.total(), totals[word] / pairs.total()
        p_other = totals[other] ** power / sum(total**power for total in totals)
        expected[word, other] = max(0, log(p_both / (p_word * p_other)))
    found = ppmi(co_occurrences(TEXT, SIZE, 2), power).toarray()
    np.testing.assert_allclose(found, expected, atol=1e-5)


@pytest.mark.parametrize("dim", [4, 20])
def test_the_vectors_leave_the_least_error_that_their_size_allows(dim):
    table = ppmi(co_occurrences(TEXT, SIZE, 2), 0.75)
    words, contexts = factorise(table, dim, np.random.default_rng(0))
    least = np.linalg.norm(np.linalg.svdvals(table.toarray())[dim:])
    assert np.linalg.norm(table.toarray() - words @ contexts.T) == pytest.approx(least, rel=1e-3)


@pytest.mark.parametrize("language", ANALOGY)
def test_counting_solves_the_toy_analogy_and_is_saved(language, tmp_path):
    run = engine.train("word2vec-toy", model="counts", language=language)
    run.save(tmp_path / "run")
    (*asked, answer), loaded = ANALOGY[language], engine.load(tmp_path / "run")
    assert answer in dict(loaded.vectors.analogy(*asked, topn=5))
    assert (loaded.step, loaded.score, loaded.outcome()) == (1, run.score, "learnt")


@pytest.mark.parametrize("text", [b"a b", b"a a b\nb c", b"a a\nb b\nc c\nd d\ne e\nf"])
@pytest.mark.parametrize("settings", [{}, {"dim": 2, "window": 50, "power": -1}])
def test_a_text_of_a_few_words_gives_finite_vectors(text, settings):
    run = engine.train("word2vec", Source("few.txt", text), model="counts", **settings)
    assert run.status == "finished" and np.isfinite(run.vectors.inputs).all()


def test_counting_that_loses_is_not_told_to_train_for_longer():
    noise = np.random.default_rng(0).integers(300, size=(6000, 10))
    text = "\n".join(" ".join(f"w{word}" for word in line) for line in noise)
    verdict = judge(engine.train("word2vec", Source("noise.txt", text.encode()), model="counts"))
    assert verdict.outcome == "chance" and "look at the nearest words" in verdict.sentence
