import zipfile


def click_word(tab, word):
    x, y = tab.page.eval_on_selector(
        "[data-chart=map] > div",
        """(plot, word) => {
            const {x, y, customdata} = plot.figure.data[0], k = customdata.indexOf(word);
            const {xaxis, yaxis} = plot._fullLayout, box = plot.getBoundingClientRect();
            return [box.left + xaxis._offset + xaxis.d2p(x[k]),
                    box.top + yaxis._offset + yaxis.d2p(y[k])];
        }""",
        word,
    )
    tab.page.mouse.click(x, y)
    tab.settle()


def test_train_click_a_word_and_slide_the_window(new_tab):
    tab = new_tab("word2vec").train()
    assert "Learnt" in tab.text()
    click_word(tab, "woman")
    assert tab.page.input_value("[data-key=word]") == "woman"

    first = tab.show("One update").text()
    tab.button("Next pair").click()
    assert tab.settle().text() != first
    assert "≈ queen" in tab.show("Analogy").text()


def test_a_click_on_a_label_picks_its_word(new_tab):
    tab = new_tab("word2vec").train()
    for word in "geese", "pearls", "uncle", "duchess":
        box = tab.page.locator("[data-chart=map] .textpoint").get_by_text(word, exact=True)
        x, y, width, height = box.bounding_box().values()
        tab.page.mouse.click(x + width / 2, y + height / 2)
        assert tab.settle().page.input_value("[data-key=word]") == word


def test_without_webgl_a_large_map_is_still_drawn(new_tab):
    tab = new_tab("word2vec")
    tab.page.add_init_script(
        """const usual = HTMLCanvasElement.prototype.getContext;
        HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
            return kind.includes("webgl") ? null : usual.call(this, kind, ...rest);
        };"""
    )
    tab.open("word2vec?preset=word2vec&corpus=austen&dim=4")
    assert tab.page.locator("[data-chart=map] .point").count() >= 2000
    assert not tab.page.locator(".no-webgl").count()


def test_a_bad_file_keeps_the_run_and_a_pasted_text_replaces_it(new_tab):
    tab = new_tab("word2vec").train().unfold("Your own data")
    step = tab.step()
    file = {"name": "photo.txt", "mimeType": "text/plain", "buffer": bytes(range(256)) * 9}
    tab.page.locator("input[type=file]").first.set_input_files(file)
    tab.page.get_by_test_id("stAlertContentError").wait_for()
    assert "photo.txt" in tab.settle().text() and tab.step() == step

    tab.page.get_by_label("Or paste a text").fill("the dog and the cat\n" * 9 + "one zebra")
    tab.button("Use this text").click()
    tab.page.wait_for_selector(".counter[data-step='0']")
    assert "kept a vocabulary of 6" in tab.settle().train().show("Text").text()


def test_the_exports_hold_every_word(new_tab):
    tab = new_tab("word2vec").train().unfold("Save and load")
    words, files = tab.figure("map")["data"][0]["customdata"], []
    for name in "Export for gensim", "Export for the Embedding Projector":
        with tab.page.expect_download() as download:
            tab.button(name).click()
        files.append(download.value.path())
    assert files[0].read_text("utf-8").startswith(f"{len(words)} 2\n{words[0]} ")
    assert zipfile.ZipFile(files[1]).read("metadata.tsv").decode().split() == words
