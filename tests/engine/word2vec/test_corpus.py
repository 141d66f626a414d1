import unicodedata
from collections import Counter

import numpy as np
import pytest

from gatelab import engine
from gatelab.engine.word2vec.corpus import Corpus
from gatelab.engine.word2vec.model import Word2Vec
from gatelab.engine.word2vec.settings import Word2VecSettings
from gatelab.engine.word2vec.toy import toy_text
from gatelab.engine.word2vec.word_ids import BREAK


def read(content, **settings):
    content = content if isinstance(content, bytes) else content.encode()
    return Corpus.make(Word2VecSettings(**settings), engine.Source("text.txt", content), None)


def sentences(corpus, text):
    return " ".join("\n" if i == BREAK else corpus.words[i] for i in text).strip().split(" \n ")


def test_it_says_what_it_read_and_what_it_dropped():
    corpus = read("The dog, and THE cat!\n\ndog\nA cat saw the dog", min_count=2)
    assert dict(zip(corpus.words, corpus.counts)) == {"the": 3, "dog": 3, "cat": 2}
    assert sorted(sentences(corpus, corpus.text)) == ["cat the dog", "the dog the cat"]
    assert corpus.summary() == {"words": 11, "vocabulary": 3, "examples": 3}
    assert corpus.report.first_lines[0][1] == ["the", "dog", "and", "the", "cat"]
    notes = " ".join(corpus.notes())
    assert "and, a, saw" in notes and "27.3%" in notes and "alone on their line: 1." in notes
    assert "score is on the training text" in notes


def test_every_word_is_either_trained_on_or_held_out():
    text = toy_text("en") + "".join(f"\nonce{k} the king" for k in range(300))
    corpus = read(text, min_count=1)
    trained, held = (" ".join(sentences(corpus, t)).split() for t in (corpus.text, corpus.held_out))
    assert set(trained) == set(corpus.words) and len(held) > 300
    assert Counter(trained + held) <= Counter(text.split())
    assert len(trained) + corpus.report.held_out == len(text.split())


def test_one_line_of_five_megabytes_is_read_whole():
    corpus = read("lorem ipsum dolor sit amet " * 190_000 + "the end " * 5)
    assert corpus.counts.tolist() == [190_000] * 5 + [5, 5]
    assert corpus.report.lines == 1
    assert sentences(corpus, corpus.text[-3:]) == ["the end"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp949", "decomposed"])
def test_an_encoding_changes_nothing(encoding):
    text = toy_text("ko")[:3000]
    if encoding == "decomposed":
        content = unicodedata.normalize("NFD", text).encode()
    else:
        content = text.replace("\n", "\r\n").encode(encoding)
    assert read(content).words == read(text).words
    np.testing.assert_array_equal(read(content).text, read(text).text)


@pytest.mark.parametrize(
    ("content", "settings", "cause"),
    [
        ("", {}, "empty"),
        (bytes(range(256)) * 9, {}, "not.* text"),
        ("... !!!", {}, "two different words"),
        ("ha ha ha ha ha ha", {}, "two different words"),
        ("a b a b a", {"min_count": 9}, "highest count is 3.*min_count"),
        ("a\nb\na\nb", {"min_count": 1}, "neighbour"),
    ],
)
def test_a_text_that_cannot_be_learnt_names_the_cause(content, settings, cause):
    with pytest.raises(engine.GatelabError, match=cause):
        read(content, **settings)


def test_no_negatives_is_refused():
    with pytest.raises(engine.GatelabError, match="negatives"):
        engine.start("word2vec-toy", negatives=0)


def test_a_model_too_large_for_memory_is_refused():
    corpus = read(" ".join(map(str, range(100_001))), min_count=1)
    with pytest.raises(engine.GatelabError, match="Raise the minimum count"):
        Word2Vec(corpus, Word2VecSettings(dim=500))


def test_the_baseline_is_where_training_on_shuffled_words_ends():
    words = np.random.default_rng(0).choice(list("aaaabbcdefgh"), 20_000)
    data = engine.Source("text.txt", " ".join(words).encode())
    run = engine.train("word2vec", data, dim=4, subsample=0, epochs=1)
    assert run.score == pytest.approx(run.task.baseline, rel=0.03)


@pytest.mark.parametrize("damage", [{"text": [0, 99, -1]}, {"held_out": [-1]}, {"counts": [1]}])
def test_parts_that_do_not_fit_are_refused(damage):
    info, arrays = read("a b c a b c", min_count=1).pack()
    arrays |= {name: np.array(value, arrays[name].dtype) for name, value in damage.items()}
    with pytest.raises(ValueError, match="fit together"):
        Corpus.unpack(info, arrays)


def test_a_shipped_book_has_a_small_snapshot():
    run = engine.start("word2vec", corpus="austen")
    assert "elizabeth" in run.vectors and len(run.vectors) > 2000
    assert len(run.learner.vectors(run.snapshots[0])) == 2000
