"""What charts tell the browser: where the arrow keys start, and how much room their words need."""

import numpy as np
import pytest

from gatelab import engine
from gatelab.ui.boards.drawing import Drawing
from gatelab.ui.charts.wiring import wiring_chart
from gatelab.ui.charts.word_maps import parallelogram
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.attention import where_it_looks


@pytest.fixture(scope="module")
def reverser():
    return engine.start("reverse", attention=True, hidden=3, samples=40)


def test_the_arrow_keys_go_on_from_the_picked_timestep_of_the_unrolled_cell():
    view = {"input": "I hate durian", "step": 2}
    drawing = Drawing(engine.start("durian"), view, wanted="unrolled").draw()
    meta = drawing.figures["unrolled"]["layout"]["meta"]
    assert (meta["picked"], meta["most"]) == ({"step": 2}, {"step": 3})


def test_the_arrow_keys_go_on_from_the_picked_output_of_the_alignment_map(reverser):
    drawing = Drawing(reverser, {"input": "31415", "output": 999}, wanted="alignment").draw()
    last = {"output": len(reverser.inspect("31415").written)}
    meta = drawing.figures["alignment"]["layout"]["meta"]
    assert meta["picked"] == meta["most"] == last


def test_the_analogy_is_announced_as_an_image_since_it_takes_no_keys(reverser):
    chart = parallelogram(np.array([[0.0, 0], [1, 0], [0, 1], [1, 2]]), list("abcd"))
    assert 'role="img"' in Scene.chart(Drawing(reverser, {}), "analogy", chart, 100)


@pytest.mark.parametrize("word", ["漢字漢字", "ひらがな"])
def test_the_wiring_gives_chinese_and_japanese_the_room_of_korean(reverser, word):
    def width(word):
        figure = wiring_chart(reverser.learner.network, [word] * 3, ["1"]).figure
        return figure["layout"]["xaxis"]["range"][1]

    assert width(word) == width("한글한글") > width("abcd")


def test_attentions_working_shows_no_signed_zero(reverser):
    html = where_it_looks(Drawing(reverser, {"input": "31415926", "look": 1}))  # the rest get 0
    assert "0.00" in html
    assert "−0.00" not in html and "+0.00" not in html
