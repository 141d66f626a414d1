"""Links, reloads, languages, and what keeps one student's run from another's."""

import json
import urllib.error
import urllib.request

import psutil
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from support.harness import OPENER, running_app

SHORT = "?preset=sum-threshold&steps=400"


def test_a_run_survives_another_page_a_reload_and_a_dropped_connection(new_tab):
    tab = new_tab().set("Hidden units", 3).train()
    belt = tab.figure("belt")
    tab.page.get_by_role("link", name="Inside a cell").click()
    tab.page.get_by_text("Your sentence").wait_for()
    assert tab.settle().step() == 0
    tab.page.get_by_role("link", name="Training").click()
    tab.page.get_by_text("Another example").wait_for()
    assert tab.settle().step() == 4000
    tab.open(tab.page.url)
    assert (tab.step(), tab.figure("belt")) == (4000, belt)
    tab.context.set_offline(True)
    tab.page.get_by_label("Rewind").fill("3")
    tab.page.get_by_text("does not answer").wait_for()
    tab.context.set_offline(False)
    assert tab.settle().step() == 3


def test_the_address_reproduces_the_run_in_another_browser_and_language(new_tab):
    tab = new_tab("inside").set("Hidden units", 2).train()
    tab.page.get_by_label("Your sentence").fill("I hate durian but I like apples")
    tab.settle().page.wait_for_url("**apples*")
    assert tab.token() not in tab.page.url
    other = new_tab(tab.page.url, locale="ko-KR")
    assert other.step() == tab.step()
    assert "망각 게이트" in other.text()
    assert [t["y"] for t in other.figure("belt")["data"]] == [
        t["y"] for t in tab.figure("belt")["data"]
    ]


def test_switching_the_language_keeps_the_run(new_tab):
    tab = new_tab(SHORT).train()
    tab.page.get_by_text("한국어").click()
    tab.page.get_by_text("셀 상태").first.wait_for()
    assert tab.settle().step() == 400


def test_a_shared_link_hides_controls_and_has_a_qr_code(new_tab):
    tab = new_tab(SHORT)
    tab.button("Share").click()
    dialog = tab.page.get_by_role("dialog")
    dialog.get_by_role("combobox").fill("Learning rate")
    tab.page.get_by_role("option", name="Learning rate", exact=True).click()
    address = dialog.locator("code", has_text="hide=lr").inner_text()
    assert dialog.locator("img").evaluate("image => image.naturalWidth") > 300
    sidebar = new_tab(address).page.get_by_test_id("stSidebar").inner_text()
    assert "Hidden units" in sidebar
    assert "Learning rate" not in sidebar


def test_a_damaged_link_says_what_is_wrong_and_the_page_still_opens(new_tab):
    tab = new_tab("?preset=sum-threshold&hidden=![a](b)")
    assert "hidden cannot be “![a](b)”" in tab.text()
    assert "limit" in new_tab("?length=1000&features=100").text()


def test_projector_mode_enlarges_the_charts_type(new_tab):
    def type_size(tab):
        label = tab.page.locator("[data-chart=belt] .textpoint text").first
        return label.evaluate("text => parseFloat(getComputedStyle(text).fontSize)")

    assert type_size(new_tab("?projector=1")) > 1.2 * type_size(new_tab())


def test_frames_need_the_viewers_own_token(new_tab, app):
    def call(body):
        try:
            return OPENER.open(f"{app.url}/_gatelab/frame", body.encode()).status
        except urllib.error.HTTPError as refusal:
            return refusal.code

    tab = new_tab(SHORT)
    assert call(json.dumps({"token": "guess", "actions": [{"do": "train"}]})) == 410
    assert call("not json") == 400
    odd = [{"place": "x", "pace": [], "do": {}, "unit": "nan", "step": 1e308, "tab": 7}]
    assert call(json.dumps({"token": tab.token(), "actions": odd})) == 200
    assert tab.step() == 0


def test_another_sites_page_cannot_open_the_apps_socket(app):
    address = f"{app.url.replace('http', 'ws')}/_stcore/stream"
    with pytest.raises(InvalidStatus, match="403"):
        connect(address, origin="http://localhost:1", proxy=None)


def test_the_app_serves_a_sub_path_on_loopback_and_its_workers_end_with_it(new_tab):
    with running_app("--base-path", "lab", base="/lab") as app:
        server = psutil.Process(app.process.pid)
        tab = new_tab("inside?preset=durian", on=app).train()
        assert tab.step() == 500
        workers, sockets = server.children(), server.net_connections()
        assert {s.laddr.ip for s in sockets} | {s.raddr.ip for s in sockets if s.raddr} == {
            "127.0.0.1"
        }
        tab.page.goto("about:blank")
        app.process.kill()
    _gone, alive = psutil.wait_procs(workers, timeout=10)
    assert workers
    assert all(worker.status() == psutil.STATUS_ZOMBIE for worker in alive)


def test_a_link_replaces_the_view_that_this_browser_had(new_tab):
    tab = new_tab("inside?preset=durian&view.open=True&view.forces=f%3D0")
    assert "(forced)" in tab.text()
    assert (
        "(forced)" not in tab.open("inside?preset=durian&view.open=True&view.input=apples").text()
    )


def test_a_refused_file_can_be_undone_and_its_name_stays_text(new_tab):
    tab = new_tab("text?preset=forecast&steps=20").train().unfold("Your own data")
    file = {"name": "www.example.com.csv", "mimeType": "text/csv", "buffer": bytes(100)}
    tab.page.locator("input[type=file]").first.set_input_files(file)
    alert = tab.page.get_by_test_id("stAlertContentError")  # not the note while it waits
    assert "example.com.csv" in alert.inner_text()
    assert alert.locator("a").count() == 0
    tab.button("Undo, and go on with the run in hand").click()
    assert tab.settle().step() == 20
    assert tab.set("Hidden units", 3).step() == 0
