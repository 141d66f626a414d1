"""Installed outside the checkout, from a wheel and from a git URL, gatelab serves and trains."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from support.harness import ROOT, running_app

NOT_SHIPPED = (".ci/", "benchmarks/", "docs/", "tests/")

pytestmark = pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a git checkout")


def pip(*words):
    subprocess.run(
        [sys.executable, "-m", "pip", *map(str, words), "--quiet", "--no-deps"], check=True
    )


def product_files():
    """Every committed file but those that only people who work on gatelab need."""
    listing = ["git", "ls-tree", "-rz", "--name-only", "HEAD"]
    names = subprocess.check_output(listing, cwd=ROOT, encoding="utf-8").split("\0")
    inside = [name for name in names if "/" in name or name == "app.py"]
    return [name for name in inside if not name.startswith(NOT_SHIPPED)]


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_gatelab_serves_the_app_and_trains(source, new_tab, tmp_path):
    wanted, site = f"git+{ROOT.as_uri()}", tmp_path / "site"
    if source == "wheel":
        unwanted = shutil.ignore_patterns(".git", ".venv", "*cache*", "build", "*.egg-info")
        pip("wheel", shutil.copytree(ROOT, tmp_path / "copy", ignore=unwanted), "-w", tmp_path)
        (wanted,) = tmp_path.glob("*.whl")
    pip("install", "--target", site, wanted)
    assert {path.name for path in site.iterdir() if "." not in path.name} <= {
        "gatelab",
        "bin",
        "Scripts",
    }

    assert [name for name in product_files() if not (site / "gatelab" / name).exists()] == []

    command = [sys.executable, "-m", "gatelab.cli"]
    env = {"PYTHONPATH": str(site), "NUMBA_CACHE_DIR": str(tmp_path / "empty cache")}
    where = "import gatelab.engine as e; print(e.__file__)"
    ran = {"cwd": tmp_path, "env": os.environ | env, "text": True}
    assert subprocess.check_output([sys.executable, "-c", where], **ran).startswith(str(site))
    trained = subprocess.check_output([*command, "train", "forecast", "--json"], **ran)
    assert json.loads(trained)["status"] == "finished"
    with running_app(command=command, cwd=tmp_path, env=env) as app:
        tab = new_tab("inside", on=app, locale="ko-KR").train()
        assert tab.step() == 500
        assert "망각 게이트" in tab.text()
        tab.page.get_by_role("link").last.click()
        tab.page.locator("[class*=st-key-start]").first.wait_for()
        tab.page.goto("about:blank")
