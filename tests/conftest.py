import signal

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=30,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
# A shell starts background jobs deaf to Ctrl+C, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def home_of_the_tests(tmp_path_factory):
    """So that no test meets the classes and predictions of whoever runs it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GATELAB_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture
def fresh_home(tmp_path, monkeypatch):
    monkeypatch.setenv("GATELAB_HOME", str(tmp_path / "home"))
    return tmp_path / "home"
