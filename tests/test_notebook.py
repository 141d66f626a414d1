"""The shipped notebook runs in a real kernel, where runs, readings and vectors draw themselves."""

import os
import subprocess
import sys

import nbformat
import pytest
from nbclient import NotebookClient

from gatelab import engine
from gatelab.ui import jupyter
from support.harness import ROOT

NOTEBOOK = ROOT / "examples" / "arrays-to-own-cell.ipynb"
PLOTLY = "application/vnd.plotly.v1+json"
VECTORS = 'engine.start("word2vec-toy", dim=4).vectors'


@pytest.fixture(scope="module")
def shown(tmp_path_factory):
    """What each cell displayed, under the cell's last line."""
    notebook = nbformat.read(NOTEBOOK, 4)
    notebook.cells.append(nbformat.v4.new_code_cell(VECTORS))
    folder = tmp_path_factory.mktemp("notebook")
    env = os.environ | {"PYTHONPATH": str(ROOT), "IPYTHONDIR": str(folder)}
    NotebookClient(notebook, timeout=300).execute(cwd=folder, env=env)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    return {cell.source.splitlines()[-1]: [out.data for out in cell.outputs] for cell in cells}


def test_it_is_stored_without_outputs():
    assert not any(cell.get("outputs") for cell in nbformat.read(NOTEBOOK, 4).cells)


@pytest.mark.parametrize("name", ["run", "own"])
def test_a_run_shows_a_bar_its_verdict_and_its_curves(shown, name):
    bar, verdict, loss, score = shown[name]
    assert '<progress value="600" max="600">' in bar["text/html"]
    assert "Learnt" in verdict["text/html"]
    assert [trace["name"] for trace in loss[PLOTLY]["data"]][:2] == ["training", "held out"]
    assert "baseline" in [trace["name"] for trace in score[PLOTLY]["data"]]


@pytest.mark.parametrize(("name", "gate"), [("run", "forget gate f"), ("own", "update gate z")])
def test_a_reading_shows_its_answer_and_its_belt(shown, name, gate):
    answer, belt = shown[f"{name}.inspect(sample)"]
    table = belt[PLOTLY]["layout"]["meta"]["table"]
    assert "“positive”" in answer["text/html"]
    assert gate in table["head"] and len(table["rows"]) == 6


def test_a_long_belt_fits_a_notebook_and_can_be_dragged(monkeypatch):
    displayed = []
    monkeypatch.setattr(jupyter, "display", lambda *parts: displayed.extend(parts))
    jupyter.show_reading(engine.start("durian").inspect("I like apples and then " * 4))
    layout = displayed[-1].layout
    assert layout.width < 900 and layout.dragmode == "pan" and not layout.xaxis.fixedrange
    assert 14 < layout.xaxis.range[0] < 15 and layout.xaxis.range[1] > 20


def test_vectors_show_their_map(shown):
    (drawn,) = shown[VECTORS]
    assert "king" in str(drawn[PLOTLY]["data"])


def test_outside_a_notebook_there_is_no_bar_and_no_plotly():
    script = (
        "import sys; from IPython import InteractiveShell; from gatelab import engine;"
        "formatter = InteractiveShell.instance().display_formatter;"
        "print(formatter.format(engine.train('one-sample', steps=2))[0], 'plotly' in sys.modules)"
    )
    ran = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert ran.stdout.startswith("{'text/plain': '<Run one-sample")
    assert ran.stdout.endswith("False\n") and not ran.stderr
