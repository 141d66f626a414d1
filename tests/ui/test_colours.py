"""The palette, by WCAG's contrast ratio and by Machado's simulation of deuteranopia."""

import tomllib
from itertools import combinations

import numpy as np
import pytest

from gatelab.ui.charts import style
from gatelab.ui.charts.style import BLUE, CRIMSON, GREEN, INK, ON_DARK, PAPER, PURPLE, RED, SERIES
from support.harness import ROOT

DEUTERANOPIA = np.array(
    [[0.3673, 0.8606, -0.2280], [0.2801, 0.6725, 0.0474], [-0.0118, 0.0429, 0.9689]]
)
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
THEMES = {"light": {colour: colour for colour in ON_DARK}, "dark": ON_DARK}
STRIP, ITS_OPACITY = "#f0c83c", 0.13  # the tint behind the sentence under a picture
APART = 15  # in CIELAB, where 2.3 can just be noticed


def channels(colour):
    return np.array(list(bytes.fromhex(colour[1:]))) / 255


def linear(rgb):
    return np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)


def contrast(*two):
    darker, lighter = sorted(TO_XYZ[1] @ linear(rgb) + 0.05 for rgb in two)
    return lighter / darker


def distance_for_a_deuteranope(*two):
    def lab(colour):
        seen = (DEUTERANOPIA @ linear(channels(colour))).clip(0, 1)
        xyz = TO_XYZ @ seen / TO_XYZ.sum(axis=1)
        x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
        return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])

    return np.linalg.norm(lab(two[0]) - lab(two[1]))


def test_the_measures_give_known_answers():
    assert contrast(channels("#767676"), channels("#ffffff")) == pytest.approx(4.54, abs=0.01)
    assert distance_for_a_deuteranope("#d62728", "#2ca02c") < APART  # Matplotlib's red and green


def test_every_colour_has_a_twin_for_the_dark_theme():
    named = {value for value in vars(style).values() if str(value).startswith("#")}
    assert named == set(ON_DARK)


@pytest.mark.parametrize("name", THEMES)
def test_every_colour_is_legible_as_text(name):
    config = tomllib.loads((ROOT / ".streamlit/config.toml").read_text(encoding="utf-8"))
    theme = THEMES[name]
    colours = [theme[c] for c in (*SERIES, CRIMSON, INK)] + [config["theme"][name]["primaryColor"]]
    page = channels(theme[PAPER])
    for ground in (page, page + ITS_OPACITY * (channels(STRIP) - page)):
        assert [colour for colour in colours if contrast(channels(colour), ground) < 4.5] == []


@pytest.mark.parametrize("name", THEMES)
def test_colours_that_meet_in_a_chart_differ_under_deuteranopia(name):
    pairs = [*combinations(SERIES, 2), *((CRIMSON, gate) for gate in (BLUE, RED, GREEN, PURPLE))]
    drawn = [(THEMES[name][one], THEMES[name][other]) for one, other in pairs]
    assert [pair for pair in drawn if distance_for_a_deuteranope(*pair) < APART] == []
