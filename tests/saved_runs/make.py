"""Saves a small, half-trained run of every preset: python -m tests.saved_runs.make

Run it when the format's version rises. The files of earlier versions stay as they are, since
every later gatelab must still open them.
"""

import json
import lzma
from pathlib import Path

from gatelab import engine
from gatelab.engine.data.source import SHIPPED, Source
from gatelab.engine.run_file import FORMAT_VERSION


def opening(name, lines):
    return Source(name, b"".join((SHIPPED / name).read_bytes().splitlines(True)[:lines]))


NAMES, REVIEWS = opening("names.txt", 300), opening("reviews.tsv", 200)
PAIRS = "".join(f"{name}\t{name[::-1]}\n" for name in NAMES.content.decode().split())
PROSE = Source("prose.txt", REVIEWS.content)
FILES = {
    "sentiment": REVIEWS,
    "names": NAMES,
    "shakespeare": PROSE,
    "next-word": PROSE,
    "pairs": Source("pairs.tsv", PAIRS.encode()),
    "word2vec": PROSE,
}
SMALL = {"hidden": 3, "steps": 8, "samples": 50, "dim": 4, "epochs": 2}
OWN = {
    "sum-threshold": {"length": 2, "features": 1, "cell": "gru", "layers": 2},
    "one-sample": {"length": 2, "features": 1},
    "adding": {"length": 3, "cell": "rnn"},
    "depth": {"length": 6},
    "reverse": {"attention": True},
    "next-word": {"embedding_size": 2},
}


def observed(run):
    """What a user can see of a run."""
    seen = {"step": run.step, "score": run.score, "losses": [r.loss for r in run.history]}
    if run.preset.name.startswith("word2vec"):
        return seen | {"values": run.vectors.inputs[:5].ravel().tolist()}
    return seen | {"values": run.trace(run.task.example()).h.ravel().tolist()[:20]}


def main():
    folder = Path(__file__).parent / f"format-{FORMAT_VERSION}"
    folder.mkdir()
    expected = {}
    for name, preset in engine.PRESETS.items():
        settings = {key: value for key, value in SMALL.items() if preset.uses(key)}
        run = engine.start(name, FILES.get(name), **(settings | OWN.get(name, {})))
        run.advance(max(run.steps // 2, 1))
        (folder / f"{name}.safetensors.xz").write_bytes(lzma.compress(run.to_bytes()))
        expected[name] = observed(run)
    (folder / "expected.json").write_text(json.dumps(expected), encoding="utf-8")


if __name__ == "__main__":
    main()
