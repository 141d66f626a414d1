"""Viewers of a registry with real workers and helpers, without a page."""

import time

from gatelab.ui.choice import Choice
from gatelab.ui.server.receiving import redeem
from gatelab.ui.server.viewers import Viewer

NAMES = "\n".join(f"name{k}" for k in range(200)).encode()


def names_file():
    return redeem("names.txt", NAMES)


def join(registry, name, preset="sum-threshold", data=None, instead_of=None, **changes):
    return open_choice(registry, name, Choice(preset, changes, data), instead_of)


def open_choice(registry, name, choice, instead_of=None, plan=None, **more):
    viewer = Viewer(registry.browser(name), "train", choice, str)
    registry.open(viewer, plan(choice) if plan else ([choice.settings()], []), instead_of, **more)
    return viewer


def eventually(holds):
    for _ in range(24_000):
        if holds():
            return
        time.sleep(0.005)
    raise TimeoutError


def wait(registry, viewer, until=lambda viewer: not viewer.busy):
    eventually(lambda: registry.act(viewer, []) or until(viewer))
    return viewer


def train(registry, viewer):
    registry.act(viewer, [{"pace": "full", "do": "train"}])
    return viewer
