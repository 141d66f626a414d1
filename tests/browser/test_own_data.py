from pathlib import Path

INPUTS = Path(__file__).parents[1] / "engine/data/inputs"


def upload(tab, name, box=0):
    tab.page.locator("input[type=file]").nth(box).set_input_files(INPUTS / name)
    tab.page.get_by_text(f"Chosen: {name}").wait_for()
    return tab.settle()


def choose(tab, label, option):
    tab.page.get_by_test_id("stMain").get_by_role("combobox", name=label).click()
    tab.page.get_by_role("option", name=option, exact=True).click()
    tab.page.wait_for_timeout(300)
    return tab.settle()


def plotted(tab):
    plot = tab.page.locator("[data-testid=stPlotlyChart] .js-plotly-plot")
    return plot.evaluate("plot => Array.from(plot._fullData[0].y)")


def test_several_series_are_told_apart_with_a_click_and_plotted(new_tab):
    tab = upload(new_tab("text?preset=forecast").unfold("Your own data"), "two-shops-per-date.csv")
    assert "holds several series" in tab.text()
    assert tab.page.locator(".preview tbody tr").first.inner_text().split()[1:] == ["north", "98"]
    tab.button("Use these columns").click()
    assert plotted(tab.settle())[0] == 98
    assert "holds several series" not in tab.text()
    assert plotted(choose(tab, "Which shop?", "south"))[0] == 899
    assert "Only the rows with shop=south" in tab.text()


def test_another_label_is_chosen_from_the_drop_down(new_tab):
    tab = new_tab("text?preset=sentiment").unfold("Your own data")
    assert "Columns: text, label." in upload(tab, "table-for-word2vec.csv").text()
    assert "Columns: text, user." in choose(tab, "Label", "user").text()


def test_a_pasted_text_takes_the_place_of_the_shipped_data(new_tab):
    tab = new_tab("word2vec").unfold("Your own data")
    tab.page.get_by_label("Or paste a text").fill("the cat sat on the mat\nthe dog sat too\n" * 20)
    tab.button("Use this text").click()
    tab.page.get_by_text("Chosen: pasted.txt").wait_for()
    sidebar = tab.settle().page.get_by_test_id("stSidebar").inner_text()
    assert "Encoding" in sidebar
    assert "Shipped data" not in sidebar


def test_a_held_out_file_is_removed_alone(new_tab):
    tab = upload(new_tab("text?preset=forecast").unfold("Your own data"), "date-desc-hour-asc.csv")
    assert "is earlier than" in upload(tab, "kosis-long.csv", box=1).text()
    tab.button("Remove the held-out file").click()
    tab.page.get_by_text("Chosen: kosis-long.csv").wait_for(state="detached")
    assert "Read 72 rows of date-desc-hour-asc.csv" in tab.settle().text()
    assert "is earlier than" not in tab.text()
