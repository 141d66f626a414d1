"""What the source imports. `.ci/layers` checks which way its own imports run."""

import ast
import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest
from packaging.requirements import Requirement

from support.harness import ROOT

OPTIONAL = {"distributed": "dask", "mecab": "python-mecab-ko"}  # they may not be installed


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def plain_name(requirement):
    return re.match(r"[\w-]*", requirement)[0].lower().replace("_", "-")


@pytest.mark.parametrize(
    "source", ["app.py", "cli/*.py", "engine/**/*.py", "pages/*.py", "ui/**/*.py"]
)
def test_every_library_that_is_imported_is_declared(source):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    listed = (ROOT / "dependencies.txt").read_text(encoding="utf-8").splitlines()
    listed += [line for extra in project["optional-dependencies"].values() for line in extra]
    imported = {name for path in ROOT.glob(source) for name in imports_of(path)}
    providers = packages_distributions() | {name: [of] for name, of in OPTIONAL.items()}
    libraries = imported - sys.stdlib_module_names - {"gatelab"}
    assert libraries
    needed = {plain_name(providers.get(name, [name])[0]) for name in libraries}
    assert needed - set(map(plain_name, listed)) == set()


@pytest.mark.parametrize(
    ("system", "machine", "python", "newest"),
    [
        ("win32", "AMD64", "3.11", True),
        ("win32", "ARM64", "3.13", True),  # an x64 Python there reports the real processor
        ("darwin", "arm64", "3.14", True),
        ("darwin", "x86_64", "3.13", False),
        ("darwin", "x86_64", "3.14", None),
        ("linux", "x86_64", "3.15", True),
        ("linux", "aarch64", "3.11", True),
        ("linux", "ppc64le", "3.11", None),
    ],
)
def test_numba_is_asked_for_only_where_it_has_a_wheel(system, machine, python, newest):
    lines = (ROOT / "dependencies.txt").read_text(encoding="utf-8").splitlines()
    target = {"sys_platform": system, "platform_machine": machine, "python_version": python}
    numbas = [Requirement(line) for line in lines if line.startswith("numba")]
    asked = ["0.68" in each.specifier for each in numbas if each.marker.evaluate(target)]
    assert asked == ([] if newest is None else [newest])


def test_the_engine_imports_by_its_bare_name_and_without_slow_libraries():
    script = (
        "import sys, engine; engine.train('one-sample', steps=2);"
        "print([m for m in ('gatelab', 'pandas', 'sklearn', 'babel') if m in sys.modules])"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).strip() == "[]"
    )
