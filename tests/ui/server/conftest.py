"""A registry with a real worker, and no browser."""

import gc

import pytest

from gatelab.ui.server import memory
from gatelab.ui.server.registry import RunRegistry
from support.registries import eventually


@pytest.fixture(scope="module")
def started():
    registry = RunRegistry()
    registry.start(1)
    yield registry
    workers = list(registry.pool.workers)
    registry.stop()
    assert not any(process.is_alive for process in workers)


@pytest.fixture
def registry(started):
    yield started
    started.memory_bytes = memory.limit_bytes()
    started.free_abandoned(0)
    started.browsers.clear()
    eventually(lambda: not started.pool.line)
    gc.collect()
