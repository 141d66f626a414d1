"""The pages, and the presets that each offers."""

from pathlib import Path
from typing import NamedTuple

from gatelab.engine.messages import N_

PAGE_FILES = Path(__file__).parents[1] / "pages"


class Page(NamedTuple):
    title: str
    presets: tuple[str, ...] = ()


PAGES = {
    "train": Page(N_("Training"), ("sum-threshold", "one-sample")),
    "inside": Page(N_("Inside a cell"), ("durian", "because", "counter")),
    "race": Page(N_("Memory race"), ("adding", "first-symbol")),
    "architectures": Page(
        N_("Architectures"),
        (
            "numbers",
            "dates",
            "reverse",
            "digit-caption",
            "melody",
            "entailment",
            "word-sense",
            "depth",
            "adding",
            "first-symbol",
            "arrays",
        ),
    ),
    "text": Page(
        N_("Text and series"),
        ("sentiment", "names", "shakespeare", "next-word", "pairs", "forecast"),
    ),
    "word2vec": Page(N_("word2vec"), ("word2vec-toy", "word2vec")),
    "lessons": Page(N_("Lessons")),
}


def page_file(name: str) -> Path:
    return PAGE_FILES / f"{name}.py"


def page_of(preset: str, one_run: bool = False) -> str:
    """The first page that offers a preset. The race cannot show one run alone."""
    offering = [name for name, page in PAGES.items() if preset in page.presets]
    return next(name for name in offering if not (one_run and name == "race"))
