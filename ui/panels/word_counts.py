"""Counting, stage by stage: one sentence's table, the whole text's, its PPMI, and the SVD."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from gatelab.engine.learning import Array
from gatelab.engine.messages import _, format_number, shorten
from gatelab.engine.word2vec.counting import co_occurrences, margins, pmi
from gatelab.engine.word2vec.model import SNAPSHOT_WORDS
from gatelab.ui.charts.style import GOLD, faded
from gatelab.ui.charts.word_maps import INPUT
from gatelab.ui.live.controls import Panel, button, play_button, tabs
from gatelab.ui.live.html import Html, bar, join, note, row, say, strip, table, tag, warning
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.word_state import on_the_map, picked_word, word_box
from gatelab.ui.panels.word_window import counter, frames_after, in_window, outline

LONGEST = 8  # words of the sentence: a wider table would not fit
LISTED = 6
WIDTHS = (1.7, 1)


class WholeText(NamedTuple):
    """The whole text's table, cut down to the commonest words. Its margins count all words."""

    counts: Any
    totals: Array
    chances: Array

    @classmethod
    def of(cls, text: Array, size: int, window: int, power: float) -> "WholeText":
        counts = co_occurrences(text, size, window)
        return cls(counts[:SNAPSHOT_WORDS, :SNAPSHOT_WORDS], *margins(counts, power))

    def counted(self, ids: Sequence[int]) -> Array:
        return self.counts[ids].toarray()

    def weighed(self, ids: Sequence[int]) -> Array:
        """PPMI. A count of 0 has a PMI of minus infinity."""
        counts, totals = self.counted(ids), np.maximum(self.totals[ids, None], 1)
        with np.errstate(divide="ignore"):
            return np.maximum(pmi(counts, totals, self.chances[: counts.shape[1]]), 0)


def whole_text(scene: Scene, fetch: Callable[..., Any]) -> Any:
    """`fetch` is the scene's `later` or, where the answer cannot wait, its `remember`."""
    task, settings = scene.task, scene.settings
    given = task.text, len(task.words), settings.window, settings.power
    return fetch("whole text", partial(WholeText.of, *given))


def counting_tab(scene: Scene) -> Html:
    stages: dict[str, tuple[str, Panel]] = {
        "sentence": (_("1. Count a sentence"), _filling),
        "text": (_("2. Count the whole text"), partial(_with_whole_text, _counts)),
        "ppmi": (_("3. Weigh by PPMI"), partial(_with_whole_text, _ppmi)),
        "svd": (_("4. Shorten by SVD"), partial(_with_whole_text, _svd)),
    }
    if len(_sentence(scene)) < 2:
        return warning(_("No sentence is made of the commonest words."))
    return tabs(scene, stages, "stage")


def _sentence(scene: Scene) -> list[int]:
    return scene.task.sentence(counter(scene, "sentence"), SNAPSHOT_WORDS, LONGEST).tolist()


def _another(scene: Scene) -> Html:
    sets = {"sentence": counter(scene, "sentence") + 1, "centre": None, "cell": None}
    return button(_("Another sentence"), sets)


def _filling(scene: Scene) -> Html:
    sentence, window = _sentence(scene), scene.settings.window
    ids, at = list(dict.fromkeys(sentence)), scene.number("centre", 0, len(sentence) - 1)
    counts = np.zeros((len(ids), len(ids)))
    for centre in range(at + 1):
        near = in_window(centre, len(sentence), window)
        cells = [(ids.index(sentence[centre]), ids.index(sentence[k])) for k in near]
        for cell in cells:
            counts[cell] += 1

    frames = frames_after("centre", at, len(sentence))
    controls = play_button(_("Slide the window"), frames, 1), button(_("Next word"), frames[0])
    words = [shorten(scene.task.words[k], 20) for k in sentence]
    styles = dict.fromkeys(near, f"background:{faded(GOLD, 0.35)}") | {at: outline(INPUT)}
    shown = [button(word, {"centre": k}, style=styles.get(k)) for k, word in enumerate(words)]
    now = _(
        "The window is around “{word}”. Each of the {count} words in it adds 1 to that word's row.",
        word=words[at],
        count=len(near),
    )
    about = _("This is a co-occurrence table: a row for each word, a column for each neighbour.")
    left_out = _("Words outside the {count:,} commonest are left out here.", count=SNAPSHOT_WORDS)
    side = strip(say(now)), say(about), len(scene.task.words) > SNAPSHOT_WORDS and note(left_out)
    grid = _grid(scene, ids, counts, "{:.0f}", cells)
    return join(bar(*controls, _another(scene)), bar(shown), row(grid, join(side), widths=WIDTHS))


def _with_whole_text(stage: Callable[..., tuple[Array, str, Html]], scene: Scene) -> Html:
    """The sentence's words again, with one cell picked and worked out beside the table."""
    if (whole := whole_text(scene, scene.later)) is None:
        return note(_("Counting the whole text…"))
    ids = list(dict.fromkeys(_sentence(scene)))
    strongest = int(whole.weighed(ids)[:, ids].argmax())
    cell = divmod(scene.number("cell", 0, len(ids) ** 2 - 1, strongest), len(ids))
    values, form, side = stage(scene, whole, ids, ids[cell[0]], ids[cell[1]])
    grid = _grid(scene, ids, values, form, [cell], picks=True)
    return row(join(grid, bar(_another(scene), note(_("Click a cell.")))), side, widths=WIDTHS)


def _counts(scene: Scene, whole: WholeText, ids: list[int], word: int, near: int) -> Any:
    words = scene.task.words
    sentence = _(
        "In the whole text, “{near}” is in the window of “{word}” {count:,.0f} times. The full "
        "table has {size:,} rows and as many columns.",
        word=shorten(words[word]),
        near=shorten(words[near]),
        count=whole.counts[word, near],
        size=len(words),
    )
    best = _highest(scene, whole.counted, _("count"), "{:,.0f}")
    return whole.counted(ids)[:, ids], "{:,.0f}", join(strip(say(sentence)), best)


def _ppmi(scene: Scene, whole: WholeText, ids: list[int], word: int, near: int) -> Any:
    count, by_chance = whole.counts[word, near], whole.totals[word] * whole.chances[near]
    sentence = _(
        "“{word}” meets “{near}” {count:,.0f} times, and by chance it would {chance} times. "
        "PPMI = max(0, log({count:,.0f} / {chance})) = {ppmi:.2f}.",
        word=shorten(scene.task.words[word]),
        near=shorten(scene.task.words[near]),
        count=count,
        chance=format_number(float(by_chance)),
        ppmi=whole.weighed([word])[0, near],
    )
    best = _highest(scene, whole.weighed, "PPMI", "{:.2f}")
    return whole.weighed(ids)[:, ids], "{:.2f}", join(strip(say(sentence)), best)


def _svd(scene: Scene, whole: WholeText, ids: list[int], word: int, near: int) -> Any:
    vectors = scene.learner.vectors(scene.snapshot)
    about = _(
        "The singular value decomposition (SVD) shortens each row of {size:,} numbers to a vector "
        "of {dim}, and each column too. This table holds their dot products, which come as near "
        "to the PPMI table as {dim} dimensions allow.",
        size=len(scene.task.words),
        dim=scene.learner.settings.dim,
    )
    sentence = _(
        "For “{word}” and “{near}”, the dot product is {dot:.2f} and the PPMI is {ppmi:.2f}.",
        word=shorten(vectors.words[word]),
        near=shorten(vectors.words[near]),
        dot=vectors.inputs[word] @ vectors.outputs[near],
        ppmi=whole.weighed([word])[0, near],
    )
    now = sentence if scene.history[-1].step else _("Press Train to take the SVD.")
    return vectors.inputs[ids] @ vectors.outputs[ids].T, "{:.2f}", join(strip(say(now)), say(about))


def _highest(scene: Scene, rows: Callable[[list[int]], Array], name: str, form: str) -> Html:
    """The highest cells in the row of any common word."""
    word, common = picked_word(scene), on_the_map(scene)
    box = bar(word_box(scene, _("The highest in the row of")))
    if word not in common:
        too_rare = _("Type one of the {count:,} commonest words.", count=len(common))
        return join(box, warning(too_rare))
    values = rows([common.index(word)])[0]
    best = np.argsort(-values, kind="stable")[:LISTED]
    listed = [(shorten(common.words[k], 24), form.format(values[k])) for k in best if values[k]]
    return join(box, table([_("Neighbour"), name], listed))


def _grid(
    scene: Scene, ids: list[int], values: Array, form: str, marked: Any, picks: bool = False
) -> Html:
    """The darker a cell, the higher its value."""
    words, highest = [shorten(scene.task.words[k], 10) for k in ids], max(values.max(), 1e-9)

    def cell(r: int, c: int) -> Html:
        shade = faded(INPUT, round(0.4 * max(float(values[r, c] / highest), 0), 2))
        style = f"display:block;width:100%;padding:0.15rem 0.3rem;border:0;background:{shade};"
        style += outline(GOLD) if (r, c) in marked else ""
        if picks:
            return button(form.format(values[r, c]), {"cell": r * len(ids) + c}, style=style)
        return tag("span", form.format(values[r, c]), style=f"box-sizing:border-box;{style}")

    places = range(len(ids))
    rows = [[tag("b", words[r]), *(cell(r, c) for c in places)] for r in places]
    return table([_("word ↓ neighbour →"), *words], rows)
