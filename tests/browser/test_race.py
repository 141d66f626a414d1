def distances(tab):
    return next(t["x"] for t in tab.figure("distance")["data"] if t.get("name") == "LSTM")


def test_a_race_runs_to_its_end_and_a_new_distance_adds_a_point(new_tab):
    tab = new_tab("race?preset=first-symbol&length=5&steps=80&lr=0.05&hidden=8&samples=300")
    assert "Untrained" in tab.text()
    assert tab.train().step() == 80 and "5/5" in tab.text()
    assert distances(tab.show("Score against distance")) == [5, 10]

    tab.page.get_by_test_id("stSidebar").get_by_role("slider").press("ArrowRight")
    tab.page.wait_for_selector(".counter[data-step='0']")
    tab.settle().train()
    assert distances(tab) == [5, 6, 10]
