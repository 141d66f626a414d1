"""Word vectors in the formats that other tools read, a piece at a time: they can be gigabytes."""

import re
from collections.abc import Iterable, Iterator, Sequence

from .vectors import Vectors


def word2vec_text(vectors: Vectors) -> Iterator[bytes]:
    """The text format that gensim's `load_word2vec_format` reads."""
    yield f"{len(vectors)} {vectors.inputs.shape[1]}\n".encode()
    for word, row in zip(_labels(vectors.words), _rows(vectors, " ")):
        yield f"{word} {row}\n".encode()


def projector_files(vectors: Vectors) -> dict[str, Iterable[bytes]]:
    """The Embedding Projector's two files. Metadata of one column must have no header."""
    files = {"vectors.tsv": _rows(vectors, "\t"), "metadata.tsv": _labels(vectors.words)}
    return {name: (f"{line}\n".encode() for line in lines) for name, lines in files.items()}


def _rows(vectors: Vectors, separator: str) -> Iterator[str]:
    template = separator.join(["%.9g"] * vectors.inputs.shape[1])  # 9 digits keep a float32 exact
    return (template % tuple(row.tolist()) for row in vectors.inputs)


def _labels(words: Sequence[str]) -> Iterator[str]:
    """The words with "_" for white space, which would split a line. They stay distinct."""
    taken = set(words)
    for word in words:
        label = re.sub(r"\s", "_", word)
        while label != word and label in taken:
            label += "_"
        taken.add(label)
        yield label
