"""Records the README's pictures from the real app: python -m tests.support.film"""

import io

from PIL import Image

from tests.support.harness import ROOT, Tab, running_app, running_chromium

PICTURES = ROOT / "docs" / "images"


def film(tab):
    """Training, snapshot by snapshot; then two gates overruled."""

    def still(milliseconds):
        picture = Image.open(io.BytesIO(tab.settle().page.screenshot()))
        return picture.convert("RGB"), milliseconds

    tab.open("inside").train()
    tab.page.select_option("[data-key=pace]", '"normal"')
    rewind = tab.page.get_by_label("Rewind")
    last = int(rewind.get_attribute("max"))
    for place in [*range(0, last, 4), last]:
        rewind.fill(str(place))
        yield still(2000 if place == last else 700 if place == 0 else 160)
    tab.button("Force f = 1, i = 0 at “durian”").click()
    yield still(2600)


def main():
    PICTURES.mkdir(exist_ok=True)
    with running_app() as app, running_chromium() as browser:
        tab = Tab(browser, app)
        pictures, durations = zip(*film(tab))
        pictures[0].save(
            PICTURES / "inside.gif",
            save_all=True,
            append_images=pictures[1:],
            duration=durations,
            loop=0,
        )
        tab.open().train().page.screenshot(path=PICTURES / "training.png")
        early = tab.open("?steps=20&length=12&view.tab=backward&view.rnn=True").train()
        early.page.screenshot(path=PICTURES / "backward.png")
        korean = Tab(browser, app, locale="ko-KR").open("inside").train()
        korean.page.screenshot(path=PICTURES / "inside.ko.png")


if __name__ == "__main__":
    main()
