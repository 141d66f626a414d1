"""Character models: predict the next character of a name, or of a running text."""

from dataclasses import replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from ..activations import softmax
from ..baselines import Baseline
from ..batches import Batch
from ..data.account import Account
from ..data.source import Source, shipped
from ..data.text import tidy
from ..data.texts import Texts, read_lines
from ..learning import Array
from ..messages import N_, GatelabError, _
from ..settings import DataSettings
from .examples import Examples, Sequences
from .files import TextTask, account, split_rows, within_length
from .naive import Followed, bigram_loss, frequency_loss
from .vocabulary import END, END_MARK, choose_words, encode, numbering

MOST_CHARACTERS = 3000  # different ones
MAX_TEXT = 20_000_000
MOST_HELD_OUT_TEXT = 50_000
SHIPPED_TEXT = 1_000_000
LONG_LINE = 30  # shorter lines, such as a speaker's name, repeat by nature


class CharacterModel(TextTask):
    shape = "next"
    score_name = N_("loss per character")
    higher_is_better = False
    is_share = False
    baseline_name = N_("a bigram model")
    separator = ""
    samples: ClassVar[tuple[int, int]] = (1, 360)  # how many to write for show, and how long

    @classmethod
    def of(cls, sides: list[Sequences], words: tuple[str, ...], *read: Account) -> Self:
        """From training, held-out and any validation sequences.

        Each is followed, in `values`, by one more symbol to predict.
        """
        train, held_out, *validation = (
            Examples(x, Sequences(x.values[1:], x.starts, x.lengths)) for x in sides
        )
        baseline = bigram_loss(_followed(train), _followed(held_out), len(words)).mean
        return cls(train, held_out, baseline, words, words, account(*read), *validation)

    @cached_property
    def naive_baselines(self) -> list[Baseline]:
        counted = _followed(self.train), _followed(self.scored), len(self.words)
        return [
            Baseline(self.baseline_name, bigram_loss(*counted)),
            Baseline(N_("character counts alone"), frequency_loss(*counted)),
        ]

    def score(self, outputs: Array, batch: Batch) -> tuple[Array, Array]:
        asked = batch.y >= 0
        chance = np.take_along_axis(softmax(outputs), batch.y[:, None], axis=1)[:, 0]
        return (-np.log(np.maximum(chance, 1e-37)) * asked).sum(axis=0), asked.sum(axis=0)

    def read(self, text: str) -> Array:
        """A model that has seen only small letters reads a capital as one."""
        known = self.numbers
        return encode((each if each in known else each.lower() for each in tidy(text)), known)

    def write(self, x: Array) -> str:
        return self.spell(x[x != END])

    def passages(self, characters: int) -> list[Array]:
        """Held-out text of about this length in all."""
        return [self.scored.x.values[:characters]]

    def training_lines(self) -> set[str]:
        """The rows that it could copy. A running text has none."""
        return set()


class Names(CharacterModel):
    """Each line stands alone, between two END symbols."""

    data_settings = ("language", "columns", "length")
    epochs = (8, 30, 3000)
    batch_by_length = True
    samples = (24, 30)

    @classmethod
    def make(cls, settings: DataSettings, data: Source | None, test: Source | None) -> Self:
        def names(source: Source) -> Texts:
            rows = read_lines(source, settings.columns)
            rows = rows._replace(texts=[text.strip() for text in rows.texts])
            rows = rows.where(list(map(bool, rows.texts)))
            return within_length(rows, map(len, rows.texts), settings.length)

        data = data or shipped("places_ko.txt" if settings.language == "ko" else "names.txt")
        train, held_out = split_rows(names(data), names(test) if test else None)
        words = choose_words(train.texts, train.account, MOST_CHARACTERS)

        def sequences(texts: list[str]) -> Sequences:
            lengths = np.array([len(text) + 1 for text in texts])
            values = encode("\0" + "\0".join(texts) + "\0", numbering(words) | {"\0": END})
            return Sequences(values, np.cumsum(lengths) - lengths, lengths)

        sides = [sequences(side.texts) for side in (train, held_out)]
        return cls.of(sides, words, train.account, held_out.account)

    def read(self, text: str) -> Array:
        return np.insert(super().read(text), 0, END)

    def tokens(self, x: Array) -> list[str]:
        return ["⟨start⟩" if token == END_MARK else token for token in super().tokens(x)]

    def example(self) -> str:
        """No prompt: the model starts each name by itself."""
        return ""

    def passages(self, characters: int) -> list[Array]:
        x = self.scored.x
        count = min(len(x), max(1, int(characters / x.lengths.mean())))
        return [x[row * len(x) // count] for row in range(count)]

    def training_lines(self) -> set[str]:
        return set(self.spell(self.train.x.values).split(END_MARK))


class RunningText(CharacterModel):
    """One long text, cut into windows. Its end is held out."""

    corpora = ("shakespeare", "austen")
    data_settings = ("corpus", "columns", "length")
    epochs = (15, 60, 2000)
    rows_depend = True

    @classmethod
    def make(cls, settings: DataSettings, data: Source | None, test: Source | None) -> Self:
        rows = read_lines(data or _opening(settings.corpus or cls.corpora[0]), settings.columns)
        if data is None:
            rows.account.note("opening", [f"{SHIPPED_TEXT:,}"])
        seen: set[str] = set()
        if test:
            given = read_lines(test, settings.columns)
            held_out, train = _without_copies(given, seen), _without_copies(rows, seen)
        else:
            given, text = rows, _without_copies(rows, seen)
            cut = len(text) - min(len(text) // 10, MOST_HELD_OUT_TEXT)
            train, held_out = text[:cut], text[cut:]
        words = choose_words([train], rows.account, MOST_CHARACTERS)
        sides = [
            _windows(encode(side, numbering(words)), settings.length) for side in (train, held_out)
        ]
        return cls.of(sides, words, rows.account, given.account)

    def example(self) -> str:
        """The first words of a held-out line."""
        lines = self.write(self.scored.x.values[:2000]).split("\n")
        line = next((line for line in lines[1:] if len(line) > LONG_LINE), lines[0])
        return line[: line.rfind(" ", 0, 20) + 1 or 10] or self.words[2]


def _followed(examples: Examples) -> Followed:
    x = examples.x
    return Followed(x.joined(), replace(x, values=x.values[1:]).joined(), x.lengths)


def _opening(corpus: str) -> Source:
    source = shipped(f"{corpus}.txt.xz")
    return replace(source, content=source.content.decode("utf-8")[:SHIPPED_TEXT].encode("utf-8"))


def _without_copies(rows: Texts, seen: set[str]) -> str:
    """The text with each long line once, so that none is both trained on and held out."""
    first_time = []
    for line in rows.texts:
        first_time.append(len(line) < LONG_LINE or line not in seen)
        seen.add(line)
    text = "\n".join(rows.where(first_time, "copies").texts)
    if not 20 <= len(text) <= MAX_TEXT:
        raise GatelabError(
            _(
                "{name} has {count:,} characters, not counting repeated lines. "
                "Use a text of 20 to {limit:,} characters.",
                name=rows.account.file,
                count=len(text),
                limit=MAX_TEXT,
            )
        )
    return text


def _windows(values: Array, length: int) -> Sequences:
    starts = np.arange(0, len(values) - 1, length)
    return Sequences(values, starts, np.minimum(length, len(values) - 1 - starts))
