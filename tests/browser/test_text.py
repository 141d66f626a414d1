def upload(tab, name, content):
    chosen = {"name": name, "mimeType": "text/csv", "buffer": content}
    tab.page.locator("input[type=file]").first.set_input_files(chosen)
    tab.page.get_by_text(f"Chosen: {name}").wait_for()
    return tab.settle()


def test_an_upload_is_previewed_and_a_broken_one_keeps_the_run(new_tab):
    tab = new_tab("text?preset=sentiment&steps=40&hidden=4").unfold("Your own data")
    rows = [
        f"가게{k % 2};{k}번째 본 영화가 {'좋다' if k % 3 else '싫다'};{k % 3}" for k in range(40)
    ]
    upload(tab, "평점.csv", "\r\n".join(["가게;내용;소감", *rows]).encode("cp949"))
    assert "Which columns of 평점.csv" in tab.text()

    tab.set("Columns", "내용,소감").show("Data")
    assert "Read 40 rows of 평점.csv" in tab.text()
    assert "0번째 본 영화가 싫다" in tab.text()
    assert tab.train().step() == 40

    upload(tab, "broken.csv", b'text,label\ngood,1\n"bad,0\nfine,1\n')
    assert "Row 3 of broken.csv" in tab.text()
    assert tab.step() == 40


def test_a_mistake_opens_on_the_belt(new_tab):
    tab = new_tab("text?preset=sentiment&steps=40&hidden=4").train().show("Mistakes")
    text, _true, answer, _look = tab.page.locator("tbody tr").first.locator("td").all_inner_texts()
    tab.button("Look").first.click()
    tab.settle()
    assert tab.page.input_value("[data-key=input]").startswith(text.rstrip("…"))
    assert tab.page.get_attribute("[data-verdict]", "data-verdict") == answer.split()[0]


def test_the_switch_adds_a_second_curve(new_tab):
    tab = new_tab("text?preset=sentiment&language=ko&steps=20&hidden=4")
    tab.page.get_by_test_id("stSidebar").get_by_text("Compare with word2vec").click()
    tab.page.wait_for_selector("[data-chart=starts-score]")
    curves = tab.settle().train().figure("starts-score")["data"]
    assert [curve["name"] for curve in curves] == ["random", "word2vec"]
