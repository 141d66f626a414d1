from pathlib import Path

INPUTS = Path(__file__).parents[1] / "engine/data/inputs"


def test_a_users_file_shows_the_classical_score_and_where_its_weights_were_kept(new_tab):
    tab = new_tab("text?preset=sentiment&steps=250&lr=0.03").unfold("Your own data")
    tab.page.locator("input[type=file]").first.set_input_files(INPUTS / "many-labels.csv")
    tab.page.get_by_text("Chosen: many-labels.csv").wait_for()
    tab.settle().train().page.get_by_text("TF-IDF with logistic regression").wait_for()
    tab.button("Show the curves").click()
    (kept,) = [trace for trace in tab.settle().figure("score")["data"] if "marker" in trace]
    assert f"The weights of update {kept['x'][0]} are kept" in tab.text()
