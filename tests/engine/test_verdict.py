"""The verdict on data whose truth is known, and the weights that validation keeps."""

import lzma
import pickle
from pathlib import Path

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import recall_score

from benchmarks.verdicts import MORE_NOISE, NOISE, noise_outcome
from gatelab import engine
from gatelab.engine.data.source import Source
from gatelab.engine.run import Run
from gatelab.engine.saving import from_bytes
from gatelab.engine.verdict import beside_classical, classical_scores, judge

TESTS = Path(__file__).parents[1]
INPUTS = TESTS / "engine/data/inputs"
SMALL = {"hidden": 8, "embedding_size": 8}


def file(lines, name="a.tsv"):
    return Source(name, "\n".join(map(str, lines)).encode())


def labelled(rows, share=0.5, clue=0.0):
    """Random words. With the chance `clue`, one of them tells the label."""
    rng = np.random.default_rng(rows)
    labels = np.where(rng.random(rows) < share, "yes", "no")
    words = [[f"w{k}" for k in rng.integers(40, size=5)] for _ in labels]
    told = [[label] * int(rng.random() < clue) for label in labels]
    return [f"{' '.join(a + b)}\t{label}" for a, b, label in zip(words, told, labels)]


@pytest.mark.parametrize(
    ("preset", "name", "outcome", "said"),
    [
        ("sentiment", "coin-flip-labels.csv", "unsure", "Too few rows to tell: on 11"),
        ("sentiment", "many-labels.csv", "learnt", "validation rows"),
        ("names", "few-names.txt", "learnt", "bigram"),
        ("forecast", "random-walk.csv", "chance", "(repeating the last value)"),
        ("forecast", "white-noise.csv", "chance", "mean"),
    ],
)
def test_files_whose_truth_is_known(preset, name, outcome, said):
    run = engine.train(preset, INPUTS / name)
    assert judge(run).outcome == run.summary()["outcome"] == outcome
    assert said in judge(run).sentence
    assert name != "many-labels.csv" or run.score > 0.95


@pytest.mark.parametrize("kind", [*NOISE, "skewed noise"])
def test_noise_is_not_learnt(kind):
    """A sample of the runs that `python -m benchmarks.verdicts` makes."""
    preset, draw = (NOISE | MORE_NOISE)[kind]
    assert all(noise_outcome(preset, draw, rows, 0) != "learnt" for rows in (20, 200, 600))


def test_where_many_answers_are_right_the_loss_decides_and_the_input_has_to_matter():
    rng = np.random.default_rng(0)
    texts = [f"{'ab'[k % 2]}{k}" for k in range(300)]

    def verdict(starts):
        pairs = [f"{a}\t{start * 3}{rng.integers(100, 999)}" for a, start in zip(texts, starts)]
        return judge(engine.train("pairs", file(pairs), steps=150, hidden=12, lr=0.03))

    related, unrelated = verdict([a[0] for a in texts]), verdict(rng.choice(["a", "b"], 300))
    assert (related.outcome, unrelated.outcome) == ("learnt", "partial")
    assert "held-out loss" in related.sentence and "shuffled inputs" in unrelated.sentence


def test_copies_of_a_held_out_row_count_once():
    rows = labelled(300, clue=1)
    few = [row for label in ("yes", "no") for row in [x for x in rows if x.endswith(label)][:3]]
    run = engine.train("sentiment", file(rows), file(few * 50), steps=100, **SMALL)
    assert run.score == 1 and "Too few rows to tell: on 6" in judge(run).sentence


def test_recall_and_tf_idf_are_scikit_learns():
    train, test = labelled(400, 0.2, 0.5), labelled(200, 0.2, 0.5)
    run = engine.train("sentiment", file(train), file(test), steps=100, **SMALL)
    (texts, labels), (asked, truth) = (zip(*(r.split("\t") for r in x)) for x in (train, test))
    words = TfidfVectorizer()
    peer = LogisticRegression().fit(words.fit_transform(texts), labels)
    theirs = run.summary()["baselines"]["TF-IDF with logistic regression"]
    assert theirs == pytest.approx(peer.score(words.transform(asked), truth))

    outputs = [run.inspect(text).output for text in asked]
    recalls = recall_score(truth, [max(out, key=out.get) for out in outputs], average=None)
    assert run.summary()["recalls"] == pytest.approx(dict(zip(["no", "yes"], recalls)))
    assert f"yes {recalls[1]:.0%}" in judge(run).sentence
    for score, loses in ((theirs - 0.01, True), (theirs, False)):
        said = beside_classical(run.task, score, classical_scores(run.task))
        assert ("loses" in said) == loses


@pytest.mark.parametrize(
    ("preset", "settings", "said"),
    [
        ("sum-threshold", {"lr": 2, "steps": 200}, "rate is too high"),
        ("sum-threshold", {"lr": 10, "steps": 200}, "rate is too high"),
        ("durian", {"lr": 2}, "rate is too high"),
        ("sum-threshold", {"lr": 1e-6, "steps": 50}, "rate is very low"),
        ("sum-threshold", {"threshold": 11, "steps": 200}, "The threshold of 11 is the cause"),
        ("one-sample", {}, "one class only, so it learns to say “below”. More samples alone"),
        ("names", {"data": file(["ab", "cd", "ef", "gh", "ij"], "a.txt")}, "too little text"),
    ],
)
def test_advice_names_the_cause(preset, settings, said):
    assert said in judge(engine.train(preset, **settings)).sentence


def test_one_sample_overfits_and_its_advice_works():
    assert engine.train("one-sample").outcome() == "memorised"
    assert engine.train("one-sample", samples=20_000, optimizer="adam", batch=64).score > 0.9


@pytest.fixture(scope="module")
def overfitted():
    return engine.train("names", INPUTS / "few-names.txt", hidden=32, lr=0.03, steps=150)


def test_the_run_ends_on_the_weights_that_did_best_on_validation(overfitted):
    run, errors = engine.start("names", INPUTS / "few-names.txt", hidden=32, lr=0.03), []
    for snapshot in overfitted.snapshots[:-1]:
        run.learner.state[0] = snapshot
        errors.append(run.learner.validate())
    best, last = np.argmin(errors), overfitted.history[-1]
    assert 0 < last.kept_step == overfitted.history[best].step < 100
    assert np.array_equal(overfitted.learner.snapshot(), overfitted.snapshots[best])
    assert last.score < 0.9 * overfitted.history[-2].score


def test_the_held_out_rows_have_no_say_in_the_weights():
    tests = file(labelled(50)), file(labelled(60, clue=1))
    runs = [engine.train("sentiment", file(labelled(200)), x, steps=60, **SMALL) for x in tests]
    assert np.array_equal(runs[0].learner.state, runs[1].learner.state)


def test_the_kept_weights_survive_saving_and_moving(overfitted):
    run = Run(overfitted.preset, overfitted.settings, overfitted.task).advance(110)
    saved = from_bytes(Source("run", run.to_bytes())).advance()
    moved = Run(run.preset, run.settings, pickle.loads(pickle.dumps(run.task)), begin=False)
    moved.restore(*pickle.loads(pickle.dumps(run.checkpoint())))
    assert saved.history == overfitted.history
    assert moved.advance().history[-1] == overfitted.history[-1]
    assert np.array_equal(moved.learner.state, overfitted.learner.state)


@pytest.mark.parametrize("name", ["sentiment", "shakespeare", "forecast", "word2vec"])
def test_a_run_of_format_1_is_tested_when_it_opens(name):
    content = lzma.decompress((TESTS / f"saved_runs/format-1/{name}.safetensors.xz").read_bytes())
    run = from_bytes(Source(name, content))
    assert run.history[-1].comparisons and run.outcome() != "unsure"
    assert judge(run, 1).outcome == "unsure"
    assert run.advance().summary()["baselines"]
