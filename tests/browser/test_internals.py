"""Each use of a library's internals, so that a new release cannot break one in silence."""

import re
import sys

import pytest

from gatelab.ui.live.assets import static
from support.harness import OPENER, running_app

# The real app, with a route that tells what the internals did.
PROBED = """
import gc, socket
from starlette.responses import JSONResponse
from streamlit.runtime.uploaded_file_manager import UploadedFileRec
from gatelab.cli.main import main
from gatelab.ui.server import gateway

async def probe(request):
    connection = request.receive.__self__.transport.get_extra_info("socket")
    gc.collect()
    return JSONResponse({
        "at once": bool(connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)),
        "uploads": [len(one.data) for one in gc.get_objects() if type(one) is UploadedFileRec],
    })

usual = gateway.Gateway.__init__
gateway.Gateway.__init__ = lambda self, app, routes: usual(self, app, routes | {"probe": probe})
main()
"""


@pytest.fixture(scope="module")
def probed():
    with running_app(command=[sys.executable, "-c", PROBED]) as app:  # starts it by streamlit.web
        yield app


def probe(app):
    return OPENER.open(f"{app.url}/_gatelab/probe").read().decode()


def test_replies_are_sent_at_once_through_uvicorns_socket(probed):
    assert '"at once":true' in probe(probed)


def test_an_upload_passes_streamlits_route_as_a_short_ticket(new_tab, probed):
    tab = new_tab("text?preset=names", on=probed).unfold("Your own data")
    names = "\n".join(f"name{k}" for k in range(200)).encode()
    file = {"name": "mine.txt", "mimeType": "text/plain", "buffer": names}
    tab.page.locator("input[type=file]").first.set_input_files(file)
    tab.page.wait_for_url("**own=*")
    tab.settle()
    assert '"uploads":[43]' in probe(probed)


def test_the_style_sheet_names_only_elements_that_streamlit_draws(new_tab):
    page = new_tab().page
    names = set(re.findall(r'data-testid="(\w+)"', static("app.css")))
    assert names
    assert {name for name in names if not page.get_by_test_id(name).count()} == set()
    assert page.locator("[data-stale]").count()


def test_streamlit_says_whether_it_is_connected_and_whether_a_script_is_running(new_tab):
    states = "[data-test-connection-state=CONNECTED][data-test-script-state=notRunning]"
    assert new_tab().page.locator(states).count() == 1


def test_plotlys_wheel_holds_its_script_whose_axes_turn_pixels_into_data(new_tab):
    there_and_back = """({_fullLayout: {xaxis}}) =>
        [xaxis.p2d(xaxis.d2p(700)), xaxis._offset > 0, xaxis._length > 0]"""
    found = new_tab().page.eval_on_selector("[data-chart=loss] > div", there_and_back)
    assert found == [pytest.approx(700, abs=1), True, True]
