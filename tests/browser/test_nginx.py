"""docs/nginx.conf and other proxies, tried with the real nginx on loopback."""

import json
import os
import shutil
import subprocess
import urllib.error
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from support.harness import OPENER, ROOT, App, free_port, running_app, wait_until_up
from support.lessons import COIN, expect, start_class, vote

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
BUFFERS = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


SOCKETS = """proxy_http_version 1.1;
proxy_set_header Upgrade $http_upgrade; proxy_set_header Connection $http_connection;"""

pytestmark = pytest.mark.skipif(
    not NGINX and not os.environ.get("CI"), reason="nginx is not installed"
)


def documented_site(copies):
    site = (ROOT / "docs" / "nginx.conf").read_text(encoding="utf-8")
    for usual, copy in zip((8501, 8502), copies):
        site = site.replace(f":{usual};", f":{urlsplit(copy.url).port};")
    return site


def stripping_site(app, header=""):
    """Takes /lab off the path, as JupyterHub does, and puts the app's own address in Host."""
    header = header and f"proxy_set_header {header} $http_host;"
    return (
        f"server {{ listen 8080; location /lab/ {{ proxy_pass {app.url}/; {SOCKETS} {header} }} }}"
    )


@contextmanager
def running_nginx(folder, site):
    port = free_port()
    site = site.replace("listen 8080", f"listen 127.0.0.1:{port}")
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


@pytest.fixture(scope="module")
def copies():
    with (
        running_app("--base-path", "lab", base="/lab") as first,
        running_app("--base-path", "lab", base="/lab") as second,
    ):
        yield first, second


def upload_a_series(page):
    page.get_by_test_id("stSidebar").locator("summary", has_text="Your own data").click()
    rows = "\n".join(f"{k},{k % 7}" for k in range(300))
    file = {"name": "mine.csv", "mimeType": "text/csv", "buffer": f"day,sales\n{rows}".encode()}
    page.locator("input[type=file]").first.set_input_files(file)
    expect(page.get_by_test_id("stMain")).to_contain_text("sales")


def test_browsers_spread_over_two_copies_and_each_keeps_its_run(new_tab, copies, tmp_path):
    first, second = copies
    with running_nginx(tmp_path, documented_site(copies)) as proxy:
        used = set()
        for _browser in range(25):  # its cookie is random, so it takes a few to meet both copies
            tab = new_tab("inside?preset=durian&steps=100", on=proxy).train()
            assert tab.open(tab.page.url).step() == 100
            used |= {copy for copy in (first, second) if knows(copy, tab)}
            tab.page.goto("about:blank")
            if len(used) == 2:
                break
        assert used == {first, second}


def test_one_class_spans_the_copies(plain_tab, copies, tmp_path):
    with running_nginx(tmp_path, documented_site(copies)) as proxy:
        teacher = plain_tab("lessons", on=proxy)
        code = start_class(teacher)
        assert f"{proxy.url}/join" in teacher.text()
        teacher.button("Start (10 min)").first.click()
        # nginx picks a copy by chance, so one phone goes straight to each as well.
        phones = [plain_tab(f"join?code={code}", on=way) for way in (proxy, *copies)]
        for phone in phones:
            vote(phone, COIN)
        expect(teacher.page.locator(".answered")).to_have_text("Answered: 3")
        teacher.button("Show the tally").click()
        for phone in phones:
            expect(phone.page.locator(".tally")).to_contain_text("3 (100%)")


@pytest.mark.parametrize("header", ["Host", "X-Forwarded-Host"])
def test_all_works_behind_a_proxy_that_strips_a_prefix(new_tab, plain_tab, app, tmp_path, header):
    with running_nginx(tmp_path, stripping_site(app, header)) as proxy:
        tab = new_tab("text?preset=forecast&steps=20", on=proxy)
        assert tab.train().step() == 20
        upload_a_series(tab.page)
        tab.page.goto(f"{proxy.url}/lessons")
        phone = plain_tab(f"join?code={start_class(tab)}", on=proxy)
        expect(phone.page.locator("main")).to_contain_text("You have joined")


def test_a_proxy_that_hides_the_host_is_named_in_the_log(app, tmp_path):
    with running_nginx(tmp_path, stripping_site(app)) as proxy:
        stream = f"{proxy.url.replace('http', 'ws')}/_stcore/stream"
        with pytest.raises(InvalidStatus, match="403"):
            connect(stream, origin=proxy.url.removesuffix("/lab"), proxy=None)
        assert "X-Forwarded-Host" in app.log()


def test_a_frame_on_another_site_takes_uploads_and_stays_embedded(plain_tab, app, tmp_path):
    inner = f"{app.url}/text?preset=forecast&steps=20&embed=true"
    page = f'<iframe src="{inner}" width="1300" height="700"></iframe>'
    course = f"location /course {{ default_type text/html; return 200 '{page}'; }}"
    site = stripping_site(app).replace("listen 8080;", f"listen 8080; {course}")
    with running_nginx(tmp_path, site) as proxy:
        # To a browser, localhost and 127.0.0.1 are two sites, and both are as safe as https.
        tab = plain_tab(f"http://localhost:{urlsplit(proxy.url).port}/course")
        frame = tab.page.frames[1]
        frame.wait_for_selector(".gatelab .js-plotly-plot", timeout=60_000)
        upload_a_series(frame)
        frame.wait_for_url("**own=*")
        assert "embed=true" in frame.url
