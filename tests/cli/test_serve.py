import os
import signal

import pytest

from support.harness import running_app


@pytest.mark.skipif(os.name != "posix", reason="sends SIGINT")
def test_ctrl_c_stops_the_app_without_a_traceback():
    with running_app() as app:
        app.process.send_signal(signal.SIGINT)
        app.process.wait(60)
        assert "Traceback" not in app.log()
