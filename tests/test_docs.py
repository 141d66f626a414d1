"""The examples in the docs run, and the links in them lead somewhere."""

import os
import re
import shlex
import subprocess

import pytest

from gatelab import engine
from gatelab.engine.word2vec.toy import toy_text
from support.harness import GATELAB, ROOT

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
FRAGMENTS = {"extending.md"}  # its example is part of a page, and no program


def blocks(language):
    return [
        pytest.param(block, id=f"{page.name}-{k}")
        for page in PAGES
        if page.name not in FRAGMENTS
        for k, block in enumerate(
            re.findall(f"```{language}\n(.*?)```", page.read_text("utf-8"), re.S)
        )
    ]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A working folder with the files that the examples name."""
    rows = [(f"a {'good' if k % 2 else 'bad'} film, number {k}", k % 2) for k in range(90)]
    tabbed = [f"{text}\t{label}\n" for text, label in rows]
    files = {
        "book.txt": toy_text("en"),
        "reviews.csv": "text,label\n" + "".join(f'"{text}",{label}\n' for text, label in rows),
        "train.tsv": "body\tstars\n" + "".join(tabbed[:60]),
        "test.tsv": "body\tstars\n" + "".join(tabbed[60:]),
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    monkeypatch.chdir(tmp_path)


@pytest.mark.filterwarnings("error:The compiler cannot take")
@pytest.mark.parametrize("block", blocks("python"))
def test_python_examples(block, folder):
    names = {}
    exec(block, names)
    assert names["engine"] is engine


@pytest.mark.parametrize("block", blocks("sh"))
def test_command_line_examples(block, folder):
    for program, *words in map(shlex.split, block.splitlines()):
        assert program == "gatelab"
        done = subprocess.run(
            [*GATELAB, *words], capture_output=True, env=os.environ | {"PYTHONPATH": str(ROOT)}
        )
        assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_setting_is_documented():
    manual = (ROOT / "docs" / "interface.md").read_text("utf-8")
    names = {name for preset in engine.PRESETS.values() for name in preset.kind.model_fields}
    assert [name for name in names if f"`{name}`" not in manual] == []


def test_ci_runs_the_readmes_test_command():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert "&&" not in readme, "Windows PowerShell 5.1 has no such operator"
    command = "\n".join(*re.findall(r"^    (pip .*)\n    (pytest.*)$", readme, re.M))
    assert command in (ROOT / ".ci" / "run").read_text("utf-8")
