import csv

import pytest


def test_a_new_horizon_keeps_the_run_and_downloads_as_drawn(new_tab):
    tab = new_tab("text?preset=forecast&steps=20&hidden=4").train()
    tab.page.fill("[data-key=ahead]", "30")
    tab.page.press("[data-key=ahead]", "Enter")
    drawn = tab.settle().figure("outlook")["data"][-1]["y"]
    with tab.page.expect_download() as download:
        tab.page.get_by_role("link", name="Download as CSV").click()
    rows = list(csv.DictReader(download.value.path().read_text("utf-8").splitlines()))
    assert (len(rows), rows[0]["time"], tab.step()) == (30, "2009", 20)
    assert [float(row["forecast"]) for row in rows] == pytest.approx(drawn, rel=1e-4)
