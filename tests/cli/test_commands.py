"""The command line, as whole processes."""

import json
import os
import shlex
import signal
import socket
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy

from gatelab import engine
from gatelab.ui.choice import Choice
from gatelab.ui.reproduce import command_line
from support.harness import GATELAB, ROOT


def gatelab(*words, **env):
    command = [*GATELAB, *map(str, words)]
    done = subprocess.run(
        command, cwd=ROOT, capture_output=True, encoding="utf-8", env=os.environ | env
    )
    assert "Traceback" not in done.stderr
    return done


@pytest.fixture(scope="module")
def durian(tmp_path_factory):
    path = tmp_path_factory.mktemp("runs") / "durian.safetensors"
    assert gatelab("train", "durian", "--out", path).returncode == 0
    return path


def test_presets_lists_every_name_of_the_interface():
    names = {preset["name"] for preset in json.loads(gatelab("presets", "--json").stdout)}
    assert names == set(
        "sum-threshold one-sample durian because counter adding first-symbol digit-caption melody "  # noqa: SIM905
        "word-sense depth numbers dates reverse entailment sentiment names shakespeare pairs "
        "next-word arrays forecast word2vec-toy word2vec".split()
    )


def test_the_command_that_a_page_shows_reproduces_its_run():
    run = engine.train("sum-threshold", steps=200, cell="gru", decay=False, threshold=7)
    words = shlex.split(command_line(run, Choice("sum-threshold")))[1:]
    result = json.loads(gatelab(*words, "--json").stdout)
    assert result | {"train_seconds": 0} == run.summary() | {"train_seconds": 0}
    assert (result["status"], result["steps"], result["parameters"]) == ("finished", 200, 110)


def test_forcing_the_gates_at_the_new_fruit_flips_the_answer(durian):
    ask = ["inspect", durian, "--input", "I like apples and then I hate durian today", "--json"]
    free = json.loads(gatelab(*ask).stdout)
    forced = json.loads(gatelab(*ask, "--force", "f=1@8", "--force", "i=0@8").stdout)
    assert free["tokens"][7] == "durian"
    assert free["output"]["durian"] > 0.9 > 0.1 > forced["output"]["durian"]
    assert len(free["outputs"]) == 9
    (layer,) = forced["layers"]
    assert set(layer) == {"layer", "direction", "f", "i", "g", "o", "c", "h"}
    assert layer["c"][7] == layer["c"][6]


def test_inspect_prints_a_table_for_people(durian):
    shown = gatelab("inspect", durian, "--input", "I like apples").stdout
    assert f"{engine.load(durian).trace('I like apples').c[2, 0]:+.2f}" in shown


def test_export_writes_pytorchs_names(durian, tmp_path):
    assert not gatelab("export", durian, "--format", "pytorch", "--out", tmp_path / "w").returncode
    weights = safetensors.numpy.load_file(tmp_path / "w")
    head = engine.load(durian).learner.network.head
    assert np.array_equal(weights["head.bias"], head.W[:, -1])
    assert weights["rnn.weight_hh_l0"].shape == (4, 1)


def test_a_diverged_run_exits_with_1_and_says_why():
    done = gatelab("train", "sum-threshold", "--set", "lr=1e6", "--json")
    assert (done.returncode, json.loads(done.stdout)["status"]) == (1, "diverged")
    assert "learning rate" in done.stderr


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ("train sum-thresh", "sum-threshold"),
        ("train sum-threshold --set hidden=0", "1 to 512"),
        ("train sum-threshold --set hiden=2", "hidden"),
        ("train sum-threshold --set data=x", "no setting"),
        ("train sum-threshold --set hidden", "KEY=VALUE"),
        ("train sum-threshold --set length=1000 --set features=128", "limit"),
        ("train sum-threshold --data README.md", "reads no file"),
        ("train sum-threshold --out missing/folder/run", "Cannot write"),
        ("train sentiment --data missing.csv", "missing.csv"),
        ("train names --data README.md --out README.md", "also an input"),
        ("inspect README.md --input x", "not a gatelab run"),
        ("inspect RUN --input mango", "mango"),
        ("inspect RUN --input apples --force z=1", "no gate"),
        ("inspect RUN --input apples --force f=1@2", "from 1 to 1"),
        ("inspect RUN --input apples --unit 2", "no unit 2"),
        ("export RUN --format word2vec --out unwritten", "no word vectors"),
        ("export RUN --format onnx --out unwritten", "pytorch"),
    ],
)
def test_bad_input_exits_with_2_and_one_message(durian, words, named):
    done = gatelab(*[durian if word == "RUN" else word for word in words.split()])
    assert (done.returncode, done.stdout) == (2, "")
    assert named in done.stderr
    assert len(done.stderr.splitlines()) == 1


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = gatelab("--port", port, "--no-browser")
    assert done.returncode == 2
    assert str(port) in done.stderr


@pytest.mark.skipif(os.name != "posix", reason="sends SIGINT")
def test_ctrl_c_saves_the_run_so_far_beside_an_earlier_one(tmp_path):
    (out := tmp_path / "run.safetensors").write_bytes(b"earlier")
    command = [*GATELAB, "train", "sum-threshold", "--set", "steps=200000", "--out", out, "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(
        command, cwd=ROOT, env=os.environ | {"FORCE_COLOR": "1", "TERM": "xterm"}, **pipes
    ) as process:
        process.stderr.read(1)  # the progress bar has begun
        process.send_signal(signal.SIGINT)
        result = json.loads(process.communicate()[0])
    assert (process.returncode, result["status"], out.read_bytes()) == (130, "stopped", b"earlier")
    assert engine.load(tmp_path / f"run-step{result['steps']}.safetensors").step == result["steps"]


def test_the_version_is_the_projects():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    printed = subprocess.check_output([*GATELAB, "--version"], cwd=ROOT, text=True)
    assert printed == f"gatelab {project['version']}\n"


def test_accelerate_is_limited_before_numpy_loads():
    limit = "os.environ['VECLIB_MAXIMUM_THREADS']"
    script = f"import gatelab.cli, os, sys; print({limit}, 'numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT).split() == [
        b"1",
        b"False",
    ]


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_closing_the_terminal_saves_the_run_so_far(tmp_path):
    out, (window, terminal) = tmp_path / "run.safetensors", os.openpty()
    command = [*GATELAB, "train", "sum-threshold", "--set", "steps=200000", "--out", out]
    pipes = {"stdout": terminal, "stderr": terminal, "env": os.environ | {"TERM": "xterm"}}
    with subprocess.Popen(command, cwd=ROOT, **pipes) as process:
        os.close(terminal)
        os.read(window, 1)  # the progress bar has begun
        os.close(window)
        process.send_signal(signal.SIGHUP)
    assert engine.load(out).status == "stopped"


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is full")
def test_the_result_is_printed_although_the_run_cannot_be_saved():
    done = gatelab("train", "one-sample", "--set", "steps=5", "--out", "/dev/full", "--json")
    assert (done.returncode, json.loads(done.stdout)["steps"]) == (2, 5)
    assert "Cannot write" in done.stderr
