def written(tab):
    texts = [text for trace in tab.figure("wiring")["data"] for text in trace.get("text", [])]
    return "".join(text[3:-4] for text in texts if text.startswith("<b>"))


def test_a_typed_number_is_translated(new_tab):
    tab = new_tab("architectures").train()
    tab.page.fill("[data-key=input]", "Three hundred and five")
    assert written(tab.settle()) == "삼백오∎"


def test_a_clicked_pixel_reaches_the_model(new_tab):
    tab = new_tab("architectures?preset=digit-caption")
    before = tab.figure("vector")
    tab.button("row 1, column 1").click()
    assert tab.settle().figure("vector") != before
    tab.button("row 1, column 1").click()
    assert tab.settle().figure("vector") == before


def test_the_tune_is_played_as_it_is_drawn(new_tab):
    tab = new_tab("architectures?preset=melody").train()
    tab.page.evaluate(
        """() => {
          window.heard = [];
          OscillatorNode.prototype.start = function () { heard.push(this.frequency.value); };
          OscillatorNode.prototype.stop = () => {};
        }"""
    )
    tab.button("Play the tune").click()
    assert [round(tone) for tone in tab.page.evaluate("heard")[:5]] == [262, 262, 392, 392, 440]


def test_dragging_draws_a_stroke_and_the_keyboard_draws_too(new_tab):
    tab = new_tab("architectures?preset=digit-caption&view.blank=True")
    tab.button("row 8, column 4").scroll_into_view_if_needed()
    tab.button("row 1, column 4").hover()
    tab.page.mouse.down()
    tab.button("row 8, column 4").hover()
    tab.page.mouse.up()
    tab.settle().button("row 1, column 1").focus()
    tab.page.keyboard.press("ArrowDown")
    tab.page.keyboard.press("Space")
    tab.page.wait_for_url("**view.flips=1090101010101010**")
    assert tab.settle().page.locator(".pad [aria-pressed=true]").count() == 9
