"""word2vec side by side with gensim: speed, quality, scaling and the page, as Markdown tables.

    python -m benchmarks.word2vec BENCH_FOLDER [speed|seeds|scaling|queries|page]

The folder holds ptb.train.txt, men.txt and analogies.txt. Both sides read the same file, already
cut into words and with its lines shuffled, and use one thread and the same settings. gensim trains
on lists in memory, its fast way. gatelab's held-out passages are not counted in its words/s,
nor is its compiling. `speed` also compares quality, and takes --text, --dims and --seeds.
"""

import argparse
import lzma
import resource
import tempfile
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import product
from multiprocessing import get_context
from pathlib import Path
from statistics import mean, median
from time import perf_counter
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from gatelab import engine
from gatelab.engine.data.source import SHIPPED, Source
from gatelab.engine.data.tokens import tokenize
from gatelab.engine.word2vec.corpus import BOOKS, Corpus
from gatelab.engine.word2vec.model import Word2Vec
from gatelab.engine.word2vec.settings import Word2VecSettings
from gatelab.engine.word2vec.toy import ANALOGY
from gatelab.engine.word2vec.vectors import Match, Vectors, unit

USUAL = Word2VecSettings(dim=100, min_count=5, subsample=1e-3, epochs=5)
MODELS = {"skipgram": "skip-gram", "cbow": "CBOW"}


class Result(NamedTuple):
    words_a_second: float
    seconds: float  # from the file to the vectors
    words: list[str]
    vectors: np.ndarray


def with_gatelab(path: Path, settings: Word2VecSettings) -> Result:
    engine.start("word2vec-toy", epochs=1).advance(1)  # loads the machine code
    start = perf_counter()
    corpus = Corpus.make(settings, Source.read(path), None)
    model = Word2Vec(corpus, settings)
    model.prepare()
    ready = perf_counter()
    for step in range(model.steps):
        model.train_step(step)
    vectors, end = model.vectors().inputs, perf_counter()
    words = (corpus.report.words - corpus.report.held_out) * model.settings.epochs
    return Result(words / (end - ready), end - start, corpus.words, vectors)


def with_gensim(path: Path, settings: Word2VecSettings) -> Result:
    import gensim  # kept out of the process whose memory is measured

    start = perf_counter()
    sentences = [line.split() for line in path.read_text(encoding="utf-8").splitlines()]
    model = gensim.models.Word2Vec(
        sg=int(settings.model == "skipgram"),
        vector_size=settings.dim,
        window=settings.window,
        negative=settings.negatives,
        ns_exponent=settings.power,
        min_count=settings.min_count,
        sample=settings.subsample,
        alpha=settings.lr,
        seed=settings.seed,
        workers=1,
    )
    model.build_vocab(sentences)
    ready = perf_counter()
    _, words = model.train(sentences, total_examples=len(sentences), epochs=settings.epochs)
    end = perf_counter()
    return Result(words / (end - ready), end - start, model.wv.index_to_key, model.wv.vectors)


def men(result: Result, bench: Path) -> float:
    """Spearman's correlation with people's ratings, over the pairs that are in the vocabulary."""
    from scipy.stats import spearmanr

    known = dict(zip(result.words, unit(result.vectors)))
    rows = [line.split() for line in (bench / "men.txt").read_text(encoding="utf-8").splitlines()]
    pairs = [(known[a] @ known[b], float(r)) for a, b, r in rows if a in known and b in known]
    return spearmanr(pairs).statistic


def analogies(result: Result, bench: Path) -> float:
    """The percentage answered right, of the questions whose words are in the vocabulary."""
    ids, vectors = {word: i for i, word in enumerate(result.words)}, unit(result.vectors)
    lines = (bench / "analogies.txt").read_text(encoding="utf-8").lower().splitlines()
    rows = [[ids.get(word, -1) for word in line.split()] for line in lines if line[0] != ":"]
    questions, right = np.array([row for row in rows if min(row) >= 0]), 0
    for part in np.array_split(questions, 40):
        a, b, c, d = part.T
        scores = (vectors[b] - vectors[a] + vectors[c]) @ vectors.T
        np.put_along_axis(scores, part[:, :3], -np.inf, axis=1)
        right += np.count_nonzero(scores.argmax(axis=1) == d)
    return 100 * right / len(questions)


def shipped_lines() -> list[str]:
    books = [lzma.decompress((SHIPPED / f"{book}.txt.xz").read_bytes()) for book in BOOKS]
    return b"".join(books).decode("utf-8").splitlines()


def write_shuffled(lines: list[str], path: Path) -> Path:
    order = np.random.default_rng(0).permutation(len(lines))
    path.write_text("".join(" ".join(tokenize(lines[i], "word")) + "\n" for i in order), "utf-8")
    return path


def table(title: str, header: list[str], rows: list[list[str]]) -> None:
    print(f"\n### {title}\n")
    for row in header, ["---"] * len(header), *rows:
        print("|", " | ".join(row), "|", flush=True)


def compare(bench: Path, scratch: Path, text: str, dims: list[int], seeds: int) -> None:
    """Speed and quality come from the same runs."""
    penn = (bench / "ptb.train.txt").read_text(encoding="utf-8").splitlines()
    path, rows = (
        write_shuffled(penn if text == "ptb" else shipped_lines(), scratch / "text.txt"),
        [],
    )
    for model, dim in product(MODELS, dims):
        settings = [USUAL.changed({"model": model, "dim": dim, "seed": k}) for k in range(seeds)]
        sides = [*zip(*((with_gatelab(path, one), with_gensim(path, one)) for one in settings))]
        ours, theirs = (median(run.words_a_second for run in side) for side in sides)
        row = [MODELS[model], str(dim), f"{ours:,.0f}", f"{theirs:,.0f}", f"{ours / theirs:.1f}x"]
        ours, theirs = (median(run.seconds for run in side) for side in sides)
        rows.append(
            [*row, f"{theirs / ours:.1f}x"]
            + [f"{mean(men(run, bench) for run in side):.3f}" for side in sides]
            + [f"{mean(analogies(run, bench) for run in side):.1f}%" for side in sides]
        )
    header = ["Model", "Dimensions", "Words/s", "gensim", "Times as fast", "From the file"]
    table(f"{text}, {seeds} seeds", [*header, "MEN", "gensim", "Analogies", "gensim"], rows)


def over_seeds(seeds: int) -> None:
    """The presets' scores, and the ranks that lessons 7 and 8 speak of."""
    found = defaultdict(list)

    def rank(name: str, word: str, matches: list[Match]) -> None:
        found[name].append([match.word for match in matches].index(word) + 1)

    for language, model, negatives, seed in product(ANALOGY, MODELS, (1, 5), range(2 * seeds)):
        given = {"language": language, "model": model, "negatives": negatives, "seed": seed}
        vectors, (*words, answer) = engine.train("word2vec-toy", **given).vectors, ANALOGY[language]
        name = (
            f"Toy, {language}, {MODELS[model]}, negatives {negatives}: rank of the analogy's answer"
        )
        rank(name, answer, vectors.analogy(*words, len(vectors)))
    untrained = engine.start("word2vec")
    for seed in range(seeds):
        settings = untrained.settings.changed({"seed": seed})
        run = engine.Run(untrained.preset, settings, untrained.task).advance()
        vectors, size = run.vectors, len(run.task.words)
        found[f"Real text: held-out loss (word counts: {run.task.baseline:.3f})"].append(run.score)
        for word, other in ("north", "south"), ("monday", "friday"):
            rank(f"Rank of {other} from {word}", other, vectors.most_similar(word, topn=size))
        for a, b, c, d in ANALOGY["en"], ("france", "paris", "italy", "rome"):
            rank(f"Rank of {d} for {b} − {a} + {c}", d, vectors.analogy(a, b, c, size))
    rows = [
        [name, str(len(values)), *(f"{pick(values):.4g}" for pick in (median, min, max))]
        for name, values in found.items()
    ]
    table("Over seeds", ["Measure", "Seeds", "Median", "Lowest", "Highest"], rows)


def alone(path: Path, settings: Word2VecSettings) -> tuple[float, float]:
    """Seconds and peak megabytes, in a process that does nothing else."""
    threadpool_limits(1)
    return with_gatelab(path, settings).seconds, peak_megabytes()


def peak_megabytes() -> float:
    status = Path("/proc/self/status")  # on Linux, getrusage inherits the parent's peak
    if status.exists():
        return int(status.read_text("utf-8").split("VmHWM:")[1].split()[0]) * 1024 / 1e6
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def scaling(bench: Path, scratch: Path) -> None:
    """Penn Treebank repeated, which keeps the vocabulary the same at both sizes."""
    words = (bench / "ptb.train.txt").read_text(encoding="utf-8").split(" ")
    million = " ".join([word for word in words * 2 if word][:1_050_000]) + "\n"
    runs = defaultdict(list)
    for times in [1, 10] * 3:
        (path := scratch / "text.txt").write_text(million * times, encoding="utf-8")
        settings = USUAL.changed({"epochs": 1, "min_count": 5 * times})
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            runs[times].append(pool.submit(alone, path, settings).result())
    count, rows = len(tokenize(million, "word")), []
    for times, measured in runs.items():
        took, megabytes = np.median(measured, axis=0)
        ratio = took / np.median(runs[1], axis=0)[0]
        rows.append([f"{count * times:,}", f"{took:.1f}", f"{ratio:.1f}x", f"{megabytes:.0f}"])
    header = ["Words", "File to vectors (s)", "Time", "Peak MB"]
    table("Scaling (skip-gram, 1 epoch, median of 3)", header, rows)


def queries() -> None:
    """Each query on fresh vectors, so that indexing and normalising them is counted."""
    words = Corpus.make(Word2VecSettings(min_count=3), None, None).words[:30_000]
    numbers = np.random.default_rng(0).normal(size=(len(words), 100)).astype(np.float32)
    asked = {
        "Neighbours": lambda vectors: vectors.most_similar("king"),
        "Analogy": lambda vectors: vectors.analogy("man", "king", "woman"),
        "Near spellings": lambda vectors: vectors.near_spellings("resturant"),
    }
    rows = []
    for name, query in asked.items():
        start = perf_counter()
        query(Vectors(words, numbers, numbers, np.ones(len(words))))
        rows.append([name, f"{1000 * (perf_counter() - start):.0f}"])
    table(f"Queries at {len(words):,} words", ["Query", "ms"], rows)


def page() -> None:
    """The shipped texts in Chromium: 2,000 words on the map, and over 30,000 to search."""
    from benchmarks.app import running_app, running_chromium
    from benchmarks.page import opened, timed

    rows = []
    with running_app() as app, running_chromium() as browser:
        tab = opened(browser, app, "word2vec?preset=word2vec")
        for name in "While training", "Replaying":
            tab.page.evaluate("probe.frames = []")
            tab.button("Train").click()
            frames = tab.settle().page.evaluate("probe.frames")
            rate = 1000 * (len(frames) - 1) / (frames[-1] - frames[0])
            rows.append([name, f"{rate:.1f} frames/s", "at least 10 frames/s"])
        for name, key in ("Map", "word"), ("Analogy", "b"):
            box = tab.show(name).page.locator(f"[data-key={key}]")
            words = ["prince", "father", "uncle", "duke", "boy", "son", "lord"]
            took = median(timed(tab, partial(box.fill, word)) for word in words)
            rows.append([f"A new word under {name}", f"{took:.0f} ms", "at most 100 ms"])
    table("The page", ["What", "Measured", "Target"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("bench", type=Path)
    parser.add_argument("part", nargs="?", choices=["speed", "seeds", "scaling", "queries", "page"])
    parser.add_argument("--text", choices=["ptb", "shipped"], default="ptb")
    parser.add_argument("--dims", type=int, nargs="+", default=[50, 80, 300])
    parser.add_argument("--seeds", type=int)
    arguments = parser.parse_args()
    bench, part = arguments.bench, arguments.part
    with tempfile.TemporaryDirectory() as scratch:
        if part in (None, "speed"):
            import gensim  # noqa: F401  loads SciPy's own BLAS, so that the limit reaches it

            threadpool_limits(1)
            compare(bench, Path(scratch), arguments.text, arguments.dims, arguments.seeds or 1)
        threadpool_limits(1)
        if part in (None, "seeds"):
            over_seeds(arguments.seeds or 5)
        if part in (None, "scaling"):
            scaling(bench, Path(scratch))
        if part in (None, "queries"):
            queries()
        if part in (None, "page"):
            page()


if __name__ == "__main__":
    main()
