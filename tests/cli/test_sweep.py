import _thread
import csv
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from pathlib import Path
from types import ModuleType

import pytest

from gatelab import engine
from gatelab.cli.sweep import sweep as command
from gatelab.engine import GatelabError, sweep
from gatelab.ui.charts.sweep import sweep_chart

ROOT = Path(__file__).parents[2]
SMALL = {"steps": 30, "samples": 40, "length": 4}
GRID = {
    "changes": [f"{name}={value}" for name, value in SMALL.items()],
    "grid": ["lr=0.05,1e9", "cell=gru,LSTM,=1+1"],
    "seeds": 2,
}


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def untimed(rows):
    return [row | {"train_seconds": ""} for row in rows]


@pytest.fixture(scope="module", autouse=True)
def plain_main():
    """Streamlit's AppTest leaves a page as __main__, which each spawned worker would run."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, "__main__", ModuleType("__main__"))
        yield


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    out = tmp_path_factory.mktemp("sweep") / "grid.csv"
    command("adding", out, **GRID)
    return out


def test_each_row_is_the_run_that_its_settings_give(table):
    rows = read(table)
    assert [row["run"] for row in rows] == [str(k) for k in range(1, 13)]
    finished = [row for row in rows if row["status"] == "finished"]
    assert [row["cell"] + row["seed"] for row in finished] == ["gru0", "gru1", "lstm0", "lstm1"]
    for row in finished:
        run = engine.train("adding", **SMALL, lr=0.05, cell=row["cell"], seed=int(row["seed"]))
        assert (float(row["score"]), float(row["loss"])) == (run.score, run.history[-1].loss)
        assert (row["steps_done"], row["hidden"], row["reason"]) == ("30", "16", "")


def test_a_run_that_fails_or_diverges_is_a_row_with_its_reason(table):
    rows = read(table)
    failed = [row for row in rows if row["status"] == "failed"]
    assert len(failed) == 4 and all("rnn, gru, lstm" in row["reason"] for row in failed)
    assert {row["cell"] for row in failed} == {"'=1+1"}  # text, and no formula
    assert sum("learning rate" in r["reason"] for r in rows if r["status"] == "diverged") == 4


def test_the_chart_needs_no_network(table):
    page = table.with_suffix(".html").read_text(encoding="utf-8")
    assert "cell=gru" in page and "<script src" not in page and len(page) > 1e6


def test_the_chart_draws_medians_and_keeps_text_as_text():
    usual = {"preset": "adding", "baseline": 0.2, "status": "finished", "seed": 0}
    scores = [("4", 0.1), ("4", 0.9), ("4", 0.3), ("8", 1.0), ("<s>", None)]
    rows = [usual | {"hidden": hidden, "score": score} for hidden, score in scores]
    chart = sweep_chart(rows, ["hidden"])
    assert (chart["data"][-1]["x"], chart["data"][-1]["y"]) == ([1, 2], [0.3, 1.0])
    assert chart["layout"]["xaxis"]["ticktext"] == ["4", "8", "&lt;s&gt;"]


def test_a_dask_cluster_gives_the_same_rows(table, tmp_path):
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    ) as cluster:
        command("adding", tmp_path / "dask.csv", **GRID, scheduler=cluster.scheduler_address)
    assert untimed(read(tmp_path / "dask.csv")) == untimed(read(table))


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"grid": ["hiden=2,4"]}, "no setting “hiden”"),
        ({"grid": ["hidden=0,-1"]}, "from 1 to 512"),
        ({"grid": ["hidden"]}, "KEY=VALUE"),
        ({"grid": ["hidden=2,2"]}, "once"),
        ({"grid": ["hidden=2,4"], "changes": ["hidden=3"]}, "one place"),
        ({"grid": ["seed=1,2"]}, "number of seeds"),
        ({"changes": ["lr=fast"]}, "lr cannot be"),
        ({"seeds": 0}, "from 1 to 10,000"),
        ({"seeds": 10**9}, "from 1 to 10,000"),
        ({"data": Path("missing.csv")}, "Cannot read"),
    ],
)
def test_a_bad_sweep_is_refused_and_leaves_the_old_table(tmp_path, options, named):
    (out := tmp_path / "old.csv").write_bytes(b"kept")
    with pytest.raises(GatelabError, match=named):
        command("adding", out, **options)
    assert out.read_bytes() == b"kept"


def test_the_table_never_replaces_the_data(tmp_path):
    (data := tmp_path / "reviews.csv").write_bytes(b"kept")
    with pytest.raises(GatelabError, match="input"):
        command("sentiment", data, data=data)
    assert data.read_bytes() == b"kept"


def test_seeds_count_up_from_the_one_that_is_set():
    with ThreadPoolExecutor(1) as executor:
        rows = sweep.sweep(sweep.plan("adding", SMALL | {"seed": 7}, {}, 2), executor)
        assert sorted(row["seed"] for row in rows) == [7, 8]


@pytest.mark.skipif(os.name == "nt", reason="sends POSIX signals")
@pytest.mark.parametrize(("name", "code"), [("SIGINT", 130), ("SIGTERM", -15)])
def test_an_interrupted_sweep_keeps_its_rows_and_leaves_no_worker(tmp_path, name, code):
    out = tmp_path / "cut.csv"
    words = ["sweep", "adding", "--grid", "steps=1,200000", "--seeds", "2", "--out", str(out)]
    with subprocess.Popen(
        [sys.executable, "-m", "gatelab.cli", *words],
        cwd=ROOT,
        stderr=subprocess.PIPE,
        # A shell's background jobs inherit an order to ignore Ctrl+C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        while process.poll() is None and not (out.exists() and len(read(out)) == 2):
            time.sleep(0.05)
        process.send_signal(getattr(signal, name))
        errors = process.communicate(timeout=30)[1]  # returns once no worker holds the pipe
    assert process.returncode == code and b"Traceback" not in errors
    assert [(row["steps"], row["status"]) for row in read(out)] == [("1", "finished")] * 2


def test_a_table_that_excel_has_locked_does_not_stop_the_sweep(tmp_path, monkeypatch):
    out, usual = tmp_path / "sweep.csv", Path.open

    def refuse(*_arguments):
        raise PermissionError(13, "Permission denied")

    def replace(draft, target, usual=Path.replace):
        return refuse() if target == out and out.exists() else usual(draft, target)

    monkeypatch.setattr(sweep, "local_cores", lambda most: ThreadPoolExecutor(1))
    monkeypatch.setattr(Path, "replace", replace)
    monkeypatch.setattr(
        Path, "open", lambda p, *a, **k: refuse() if a == ("ab",) else usual(p, *a, **k)
    )
    command("sum-threshold", out, changes=GRID["changes"], seeds=3)
    (beside,) = tmp_path.glob("sweep-*.csv")
    assert (len(read(out)), len(read(beside))) == (1, 3)


def test_an_interrupt_that_wakes_no_wait_as_on_windows_still_ends_the_sweep():
    class Stuck(Executor):
        def submit(self, *_arguments):
            future = Future()
            threading.Timer(0.1, _thread.interrupt_main).start()
            late.append(threading.Timer(20, future.set_result, [{}]))
            late[0].start()
            return future

    late = []
    with pytest.raises(KeyboardInterrupt):
        list(sweep.sweep(sweep.plan("sum-threshold", {}, {}, 1), Stuck()))
    assert late[0].is_alive(), "it ended only with the run"
    late[0].cancel()
