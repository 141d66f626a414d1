"""Imports run one way: pages -> ui -> engine, and cli -> ui or engine."""

import ast
import subprocess
import sys

import pytest

from support.harness import ROOT

FORBIDDEN = {
    "engine": ("gatelab", "streamlit", "plotly", "torch", "scipy", "numba", "jax"),
    "ui": ("gatelab.pages", "gatelab.cli"),
    "ui/charts": ("streamlit", "gatelab.ui.live", "gatelab.ui.panels", "gatelab.ui.server"),
    "ui/panels": ("streamlit",),
    "pages": ("gatelab.cli",),
    "cli": ("gatelab.pages",),
}


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("folder", FORBIDDEN)
def test_imports_run_one_way(folder):
    found = [
        (path.name, name) for path in (ROOT / folder).rglob("*.py") for name in imports_of(path)
    ]
    assert found
    assert not [pair for pair in found if pair[1].startswith(FORBIDDEN[folder])]


def test_the_engine_imports_by_its_bare_name_and_without_slow_libraries():
    script = (
        "import sys, engine; engine.train('one-sample', steps=2);"
        "print([m for m in ('gatelab', 'pandas', 'sklearn', 'babel') if m in sys.modules])"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).strip() == "[]"
    )
