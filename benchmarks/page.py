"""The pages in Chromium: python -m benchmarks.page

An answer is timed inside the browser, from the input event until every chart has been redrawn
and the browser has begun to paint the result.
"""

import time
from collections.abc import Callable
from functools import partial
from statistics import median
from typing import Any

from benchmarks.app import App, Tab, megabytes, running_app, running_chromium

REPEATS = 9
PROBE = """
window.probe = { frames: [], blank: 0, last: null };
for (const type of ["pointerup", "input", "keydown"])
  addEventListener(type, (event) => (probe.began = event.timeStamp), true);
addEventListener("drawn", ({ target }) => {
  const step = target.querySelector(".counter")?.dataset.step;
  if (step !== probe.last) probe.frames.push(performance.now());
  probe.last = step;
  const empty = [...target.querySelectorAll("[data-chart]:not(:has(svg))")];
  probe.blank += empty.some((box) => box.checkVisibility()); // some are for phones only
  if (probe.began && !target.parentElement.panel.woken) {
    const began = probe.began;
    probe.began = null;
    requestAnimationFrame(() => (probe.took = performance.now() - began));
  }
});
"""
Action = Callable[[Tab, int], Any]


def pick_step(tab: Tab, k: int) -> None:
    box = tab.page.locator("[data-chart=belt]").bounding_box()
    tab.page.mouse.click(box["x"] + (0.3 + k % 2 * 0.4) * box["width"], box["y"] + 80)


def rewind(tab: Tab, k: int) -> None:
    tab.page.locator("[data-key=place]").fill(str(3 + k))


def force(tab: Tab, k: int) -> None:
    tab.page.locator("button", has_text="✕" if k % 2 else "Force f = 1").first.click()


def typing(key: str, *texts: str) -> Action:
    return lambda tab, k: tab.page.locator(f"[data-key={key}]").fill(texts[k % len(texts)])


# What is done, on which link, and the target in milliseconds. Each run is trained first.
ANSWERS: list[tuple[str, str, Action, int]] = [
    ("Pick a step", "?preset=sum-threshold", pick_step, 100),
    ("Rewind", "?preset=sum-threshold", rewind, 100),
    ("Rewind, 64 units x 50 steps", "?hidden=64&length=50&steps=200", rewind, 100),
    ("Edit the sentence", "inside", typing("input", "I like durian", "I hate apples today"), 150),
    ("Force a gate", "inside", force, 150),
    ("Rewind the race", "race", rewind, 100),
    (
        "Try a number",
        "architectures?preset=numbers",
        typing("input", "ninety", "two thousand"),
        150,
    ),
    ("Try a review", "text?preset=sentiment", typing("input", "not good", "a great phone"), 150),
    ("Try a prompt", "text?preset=shakespeare&steps=200", typing("input", "To be", "My lord"), 150),
]
WATCHED = {
    "?preset=sum-threshold&seed=5": 20,
    "inside?seed=5": 15,
    "architectures?preset=dates&attention=true": 15,
    "text?preset=next-word": 15,
}


def opened(browser: Any, app: App, link: str) -> Tab:
    tab = Tab(browser, app)
    tab.page.add_init_script(PROBE)
    return tab.open(link)


def timed(tab: Tab, action: Callable[[], Any]) -> float:
    tab.page.evaluate("probe.took = null")
    action()
    return tab.page.wait_for_function("probe.took", polling=100).json_value()


def show(what: str, value: float, unit: str, target: float, at_least: bool = False) -> None:
    bound = "at least" if at_least else "at most"
    print(f"| {what} | {value:,.0f} {unit} | {bound} {target:,} {unit} |", flush=True)


def starting(browser: Any) -> float:
    began = time.perf_counter()
    with running_app() as app:
        tab = Tab(browser, app)
        tab.page.goto(app.url)
        tab.page.wait_for_selector(".js-plotly-plot")
        seconds = time.perf_counter() - began
        tab.context.close()
    return 1000 * seconds


def watching(browser: Any, app: App) -> None:
    for link, target in WATCHED.items():
        tab = opened(browser, app, link)
        tab.page.evaluate("probe.frames = []")
        tab.button("Train").click()
        frames, blank = tab.settle().page.evaluate("[probe.frames, probe.blank]")
        rate = 1000 * (len(frames) - 1) / (frames[-1] - frames[0])
        show(f"Training `{link}`", rate, "frames/s", target, at_least=True)
        assert not blank, "a chart was blank in some frame"
        tab.context.close()
        if link == next(iter(WATCHED)):
            show("Server and workers after the first run", megabytes(app), "MB", 600)


def riding(browser: Any, app: App) -> None:
    """Frames that the browser draws while Run the belt plays, redrawings between rides included."""
    tab = opened(browser, app, "")
    tab.button("Run the belt").click()
    tab.page.wait_for_selector(".load", state="attached")
    rate = tab.page.evaluate("""async () => {
        let frames = 0;
        const began = performance.now();
        for (; document.querySelector(".load"); frames++) await new Promise(requestAnimationFrame);
        return (1000 * frames) / (performance.now() - began);
    }""")
    show("The moving belt", rate, "frames/s", 30, at_least=True)
    tab.context.close()


def while_training(browser: Any, app: App) -> None:
    tab = opened(browser, app, "?seed=6")
    actions = {
        "Pause": lambda k: tab.page.keyboard.press("p"),
        "Rewind": partial(rewind, tab),
        "Pick a step": partial(pick_step, tab),
    }
    for name, action in actions.items():
        times = []
        for k in range(REPEATS):
            tab.page.keyboard.press("t")
            tab.page.wait_for_timeout(700 + 13 * k)
            times.append(timed(tab, partial(action, k)))
        show(f"{name}, while training", median(times), "ms", 100)
    tab.context.close()


def opening_pages(browser: Any, app: App) -> None:
    """From the click on the page's name to its first chart, the first time in this browser."""
    tab = opened(browser, app, "")
    for name in ("Inside a cell", "Memory race", "Architectures", "Text and series", "word2vec"):
        tab.page.evaluate(
            "window.before = document.querySelector('.gatelab').parentElement.panel.data.token"
        )
        began = time.perf_counter()
        tab.page.get_by_role("link", name=name).click()
        tab.page.wait_for_function(
            "document.querySelector('.gatelab[aria-busy=false]')?.parentElement.panel.data.token"
            " !== before && document.querySelector('.gatelab[aria-busy=false]')",
            polling=10,
        )
        show(f"Open {name}", 1000 * (time.perf_counter() - began), "ms", 500)
        tab.settle()
    tab.context.close()


def racing(browser: Any, app: App) -> float:
    """Seconds from Train at full speed until the 15 runs have ended on screen."""
    tab = opened(browser, app, "race?seed=100")
    tab.page.select_option("[data-key=pace]", '"full"')
    began = time.perf_counter()
    tab.button("Train").click()
    tab.page.wait_for_function("document.querySelector('[data-step=\"1500\"]')", polling=50)
    seconds = time.perf_counter() - began
    tab.settle().context.close()
    return seconds


def main() -> None:
    print("| In the page | Measured | Target |\n|---|--:|--:|")
    with running_chromium() as browser:
        show("Start to first chart", median(starting(browser) for _ in range(3)), "ms", 3000)
        with running_app() as app:
            watching(browser, app)
            riding(browser, app)
            while_training(browser, app)
            opening_pages(browser, app)
            for name, link, action, target in ANSWERS:
                tab = opened(browser, app, link).train()
                times = [timed(tab, partial(action, tab, k)) for k in range(REPEATS)]
                show(name, median(times), "ms", target)
                tab.context.close()
            print(f"\nThe default race in the page, at full speed: {racing(browser, app):.1f} s.")


if __name__ == "__main__":
    main()
