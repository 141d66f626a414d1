"""From a file of word vectors to a run."""

from pathlib import Path

from ..data.source import Source
from ..presets import PRESETS
from ..run import Run
from ..word2vec.pretrained import Pretrained
from ..word2vec.vector_files import MAX_WORDS, read_vectors


def is_a_model(path: Path) -> bool:
    """Whether a file starts as safetensors or one of PyTorch's pickles does, as no vectors do."""
    try:
        with path.open("rb") as file:
            start = file.read(300)
    except OSError:  # a folder, or a fault that reading will name
        return False
    return start[4:9] == b"\0\0\0\0{" or start[:1] == b"\x80" or b"/data.pkl" in start


def from_vectors(source: Path | Source, limit: int = MAX_WORDS) -> Run:
    vectors, *account = read_vectors(source, limit)
    task = Pretrained(list(vectors.words), vectors.inputs.shape[1], *account)  # type: ignore[arg-type]
    run = Run(PRESETS["word2vec"], PRESETS["word2vec"].settings(), task, begin=False)
    run.learner.table[:] = vectors.inputs
    run.finish_import()
    return run
