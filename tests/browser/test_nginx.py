"""docs/nginx.conf, tried with the real nginx on loopback."""

import json
import os
import shutil
import subprocess
import urllib.error
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest

from support.harness import OPENER, ROOT, App, free_port, running_app, wait_until_up

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
BUFFERS = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


@contextmanager
def running_nginx(folder, copies):
    port, site = free_port(), (ROOT / "docs" / "nginx.conf").read_text(encoding="utf-8")
    site = site.replace("listen 8080", f"listen 127.0.0.1:{port}")
    for usual, copy in zip((8501, 8502), copies):
        site = site.replace(f":{usual};", f":{urlsplit(copy.url).port};")
    paths = "".join(f"{name}_temp_path {folder}/{name};" for name in BUFFERS)
    whole = f"daemon off; master_process off; pid {folder}/pid; events {{}}"
    (folder / "conf").write_text(f"{whole} http {{ access_log off; {paths}\n{site} }}", "utf-8")
    process = subprocess.Popen([NGINX, "-c", folder / "conf", "-e", folder / "log"])
    try:
        wait_until_up(proxy := App(process, f"http://127.0.0.1:{port}/lab", folder / "log"))
        yield proxy
    finally:
        process.terminate()
        process.wait()


def knows(copy, tab):
    try:
        body = json.dumps({"token": tab.token()}).encode()
        return OPENER.open(f"{copy.url}/_gatelab/frame", body).status == 200
    except urllib.error.HTTPError:
        return False


@pytest.mark.skipif(not NGINX and not os.environ.get("CI"), reason="nginx is not installed")
def test_browsers_spread_over_two_copies_and_each_keeps_its_run(new_tab, tmp_path):
    options = {"base": "/lab"}
    with (
        running_app("--base-path", "lab", **options) as first,
        running_app("--base-path", "lab", **options) as second,
        running_nginx(tmp_path, [first, second]) as proxy,
    ):
        used = set()
        for _browser in range(25):  # its cookie is random, so it takes a few to meet both copies
            tab = new_tab("inside?preset=durian&steps=100", on=proxy).train()
            assert tab.open(tab.page.url).step() == 100
            used |= {copy for copy in (first, second) if knows(copy, tab)}
            tab.page.goto("about:blank")
            if len(used) == 2:
                break
        assert used == {first, second}
