import gzip
import io
import zipfile
from contextlib import suppress

import numpy as np
import pytest
from typer.testing import CliRunner

from gatelab import engine
from gatelab.cli.main import app
from gatelab.engine.data.source import Source
from gatelab.engine.exporting import export
from gatelab.engine.importing.vectors import from_vectors
from gatelab.engine.word2vec import vector_files
from gatelab.engine.word2vec.vector_files import read_vectors

WORDS = ["the", "1984", "King", "king", "왕", "#", '"', "nan", "café"]
NUMBERS = np.random.default_rng(0).normal(size=(len(WORDS), 4)).astype(np.float32)
NUMBERS[0, 0] = np.frombuffer(b"\n \n?", "<f4")[0]  # bytes that end a word and a line
HEADER = b"9 4\n"
GLOVE = "".join(f"{w} {' '.join(map(str, row))}\n" for w, row in zip(WORDS, NUMBERS)).encode()
RECORDS = [word.encode() + b" " + row.tobytes() for word, row in zip(WORDS, NUMBERS)]


def zipped(method=zipfile.ZIP_DEFLATED, **files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


FORMS = {
    "glove": GLOVE,
    "word2vec": HEADER + GLOVE,
    "fasttext": HEADER + GLOVE.replace(b"\n", b" \n"),
    "windows": b"\xef\xbb\xbf" + (HEADER + GLOVE + b"\n").replace(b"\n", b"\r\n"),
    "tabs": GLOVE.replace(b" ", b"\t").strip(),
    "binary": HEADER + b"\n".join(RECORDS) + b"\n",
    "binary without line ends": HEADER + b"".join(RECORDS),
    "gz": gzip.compress(HEADER + b"".join(RECORDS), mtime=0),
    "zip": zipped(readme=b"Vectors", vectors=GLOVE),
}


def read(content, **more):
    return read_vectors(Source("mine", content), **more)


@pytest.mark.parametrize("piece", [70, vector_files.PIECE])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_vectors(form, piece, tmp_path, monkeypatch):
    monkeypatch.setattr(vector_files, "PIECE", piece)
    (tmp_path / "any").write_bytes(FORMS[form])
    for limit in 3, 100:
        vectors = engine.load_vectors(tmp_path / "any", limit)
        assert vectors.words == WORDS[:limit]
        np.testing.assert_array_equal(vectors.inputs, NUMBERS[:limit])


@pytest.mark.parametrize("binary", [False, True])
def test_gensims_files_give_gensims_neighbours(binary, tmp_path):
    theirs = pytest.importorskip("gensim.models").KeyedVectors(4)
    theirs.add_vectors(WORDS, NUMBERS)
    theirs.save_word2vec_format(tmp_path / "saved", binary=binary)
    ours = engine.load_vectors(tmp_path / "saved")
    found, expected = (v.most_similar(["King", "왕"], ["the"], topn=4) for v in (ours, theirs))
    assert list(dict(found)) == list(dict(expected))
    assert dict(found) == pytest.approx(dict(expected), abs=1e-6)


@pytest.mark.parametrize("form", ["word2vec", "projector"])
def test_gatelabs_own_export_comes_back(form, tmp_path):
    run = engine.start("word2vec-toy", language="ko")
    export(run, form, path := tmp_path / "exported")
    found = [engine.load_vectors(path)]
    if path.is_dir():  # the page gives it as a zip file
        found.append(read(zipped(**{f.name: f.read_bytes() for f in path.iterdir()})).vectors)
    for vectors in found:
        assert vectors.words == run.vectors.words
        np.testing.assert_array_equal(vectors.inputs, run.vectors.inputs)


def test_a_word_may_hold_spaces_and_the_first_of_two_equal_words_stays():
    loaded = read(b"a 1 2\n. . . 3 4\na 5 6\n")
    assert loaded.vectors.words == ["a", ". . ."] and loaded.repeats == 1
    assert loaded.vectors.inputs.tolist() == [[1, 2], [3, 4]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "does not hold word vectors"),
        (b"It is a truth universally acknowledged\n", "does not hold word vectors"),
        (b"2 999999999\na 1 2\n", "does not hold word vectors"),
        (b"a 1 2\nb 3\n", "Line 2 of mine should be a word and 2 numbers"),
        (b"2 2\na 1 2\n\nb 3 4 5\n", "Line 4 of mine"),
        (b"2 2\na 1,5 2,5\nb 3,5 4,5\n", "Line 2 of mine"),
        (b"a 1 2\nb nan 4\n", "the vector of “b”"),
        (b"a 1 2\na 3 4\n", "fewer than two"),
        ("왕 1 2\n여왕 3 4\n".encode("cp949"), "not in UTF-8"),
        (FORMS["binary"][:-9], "cut short"),
        (FORMS["gz"][:-20], "cut short"),
        (zipped(zipfile.ZIP_BZIP2, vectors=GLOVE), "unusual kind of zip"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(content, message):
    with pytest.raises(engine.GatelabError, match=message):
        read(content)


@pytest.mark.parametrize("form", FORMS)
def test_a_damaged_file_gives_usable_vectors_or_a_clear_error(form):
    rng, sound = np.random.default_rng(0), FORMS[form]
    for _case in range(60):
        at, cut = rng.integers(len(sound)), rng.choice([0, 1, 5, 10_000])
        put = [b"", b" ", b"\n", b"\0", b"e99", b"-", rng.bytes(3)][rng.integers(7)]
        with suppress(engine.GatelabError):
            vectors = from_vectors(Source("mine", sound[:at] + put + sound[at + cut :])).vectors
            assert np.isfinite([match[1] for match in vectors.most_similar(vectors.words[0])]).all()


@pytest.mark.parametrize("filling", [b"\0", b"\n", b" ", b"7"])
@pytest.mark.parametrize("start", [b"", GLOVE, b"999999 4\n" + RECORDS[0]])
def test_an_archive_of_filling_is_refused_long_before_its_end(start, filling, monkeypatch):
    unpacked, read_some = [], gzip.GzipFile.read
    monkeypatch.setattr(vector_files, "PIECE", 50_000)
    monkeypatch.setattr(gzip.GzipFile, "read", lambda *a: unpacked.append(1) or read_some(*a))
    with pytest.raises(engine.GatelabError):
        read(gzip.compress(start) + gzip.compress(filling * 10**6) * 5000)  # 5 GB
    assert len(unpacked) <= 2


def test_the_cap_counts_numbers_too_and_the_run_says_what_was_kept(monkeypatch, tmp_path):
    monkeypatch.setattr(vector_files, "MAX_NUMBERS", 20)
    from_vectors(Source("mine.vec", FORMS["fasttext"])).save(tmp_path / "run")
    run = engine.load(tmp_path / "run").advance()
    assert "5 words of 4 dimensions from mine.vec. That is the limit" in " ".join(run.task.notes())
    np.testing.assert_array_equal(run.vectors.inputs, NUMBERS[:5])
    assert "may be cut short" in from_vectors(Source("", b"9 2\na 1 2\nb 3 4")).task.notes()[1]


@pytest.mark.parametrize("form", ["glove", "binary", "zip"])
def test_the_import_command_makes_a_run_of_them(form, tmp_path):
    (tmp_path / "file").write_bytes(FORMS[form])
    arguments = ["import", str(tmp_path / "file"), "--out", str(tmp_path / "run"), "--limit", "7"]
    assert "7 words of 4 dimensions" in CliRunner().invoke(app, arguments).output
    np.testing.assert_array_equal(engine.load(tmp_path / "run").vectors.inputs, NUMBERS[:7])
