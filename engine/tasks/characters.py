"""Character models: predict the next character of a name, or of a running text."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import takewhile
from typing import Any, ClassVar, Self

import numpy as np

from ..baselines import Baseline, Perplexity
from ..data.account import Account
from ..data.encoding import tidy
from ..data.source import Source, shipped
from ..data.texts import Texts, read_lines
from ..learning import Array
from ..messages import N_, GatelabError, _
from ..settings import DataSettings
from .examples import Examples, Sequences
from .files import TextTask, account_facts, split_rows, within_length
from .naive import Followed, bigram_loss, frequency_loss
from .passages import cut_passages, without_echoes
from .vocabulary import END, END_MARK, choose_words, encode, numbering

MOST_CHARACTERS = 3000  # different ones
MAX_TEXT = 20_000_000
MOST_HELD_OUT_TEXT = 50_000
ENOUGH_HELD_OUT_TEXT = 3000  # a short text gives up to a fifth to reach this
MOST_VALIDATION_TEXT = 8000
SHORTEST_TEXT = 20
LONG_LINE = 30  # shorter lines of a word or two, such as a speaker's name, repeat by nature


class CharacterModel(TextTask):
    shape = "next"
    score_name = N_("loss per character")
    higher_is_better = False
    is_share = False
    baseline_name = N_("a bigram model")
    score_is_loss = True
    separator = ""
    samples: ClassVar[tuple[int, int]] = (1, 360)  # how many to write for show, and how long

    @classmethod
    def of(cls, sides: list[Sequences], words: tuple[str, ...], *read: Account) -> Self:
        """From the training sequences, then any held out, then any for validation.

        Each is followed, in `values`, by one more symbol to predict.
        """
        train, *others = (Examples(x, replace(x, values=x.values[1:])) for x in sides)
        held_out = others[0] if others else None
        validation = others[1] if len(others) > 1 else None
        task = cls(train, held_out, 0.0, words, words, account_facts(*read), validation)
        return replace(task, baseline=task.naive_baselines[0].tally.mean)

    @cached_property
    def naive_baselines(self) -> list[Baseline]:
        counted = followed(self.train), followed(self.scored), len(self.words)
        return [
            Baseline(self.baseline_name, bigram_loss(*counted)),
            Baseline(N_("character counts alone"), frequency_loss(*counted)),
        ]

    def other_scores(self, score: float) -> dict[str, Any]:
        return {"perplexity": Perplexity.of(np.array([score])).mean}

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
    fewest_validated = 300
    batch_by_length = True
    samples = (24, 30)

    @classmethod
    def make(cls, settings: DataSettings, data: Source | None, test: Source | None) -> Self:
        def names(source: Source) -> Texts:
            rows = read_lines(source, settings.columns, of_names=True)
            rows = rows._replace(texts=[text.strip() for text in rows.texts])
            rows = rows.where(list(map(bool, rows.texts)))
            return within_length(rows, map(len, rows.texts), settings.length)

        data = data or shipped("places_ko.txt" if settings.language == "ko" else "names.txt")
        sides = split_rows(names(data), names(test) if test else None)
        train, held_out = sides[:2]
        words = choose_words(train.texts, train.account, MOST_CHARACTERS)

        def sequences(texts: list[str]) -> Sequences:
            lengths = np.array([len(text) + 1 for text in texts])
            values = encode("\0" + "\0".join(texts) + "\0", numbering(words) | {"\0": END})
            return Sequences.end_to_end(values, lengths)

        encoded = [sequences(side.texts) for side in sides]
        return cls.of(encoded, words, train.account, held_out.account)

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
    """One long text, cut into windows. Passages from all over it are held out."""

    corpora = ("shakespeare", "austen")
    data_settings = ("corpus", "columns", "length")
    epochs = (15, 60, 2000)
    fewest_validated = 300
    rows_depend = True
    shipped_characters: ClassVar[int | None] = 1_000_000  # the opening of a shipped text

    @classmethod
    def make(cls, settings: DataSettings, data: Source | None, test: Source | None) -> Self:
        most = cls.shipped_characters
        rows = read_lines(
            data or _opening(settings.corpus or cls.corpora[0], most), settings.columns
        )
        if data is None and most:
            rows.account.note("opening", [f"{most:,}"])
        seen: set[str] = set()
        if test:
            given = read_lines(test, settings.columns)
            held_out, train = _without_copies(given, seen), _without_copies(rows, seen)
        else:
            given, text = rows, _without_copies(rows, seen)
            size = max(len(text) // 10, min(len(text) // 5, ENOUGH_HELD_OUT_TEXT))
            train, held_out = cut_passages(text, min(size, MOST_HELD_OUT_TEXT))
        first, *others = map(cls.cut, _sides(train, held_out, validates=data is not None))
        sides = [first, *takewhile(lambda side: len(side) > 1, others)]
        if len(first) < 2:
            raise GatelabError(_("{name} has too few words to learn from.", name=rows.account.file))
        words = cls.vocabulary(first, rows.account)
        windows = [_windows(encode(side, numbering(words)), settings.length) for side in sides]
        return cls.of(windows, words, rows.account, given.account)

    @classmethod
    def cut(cls, text: str) -> Sequence[str]:
        """Into tokens, which here are its characters."""
        return text

    @classmethod
    def vocabulary(cls, tokens: Sequence[str], account: Account) -> tuple[str, ...]:
        return choose_words([tokens], account, MOST_CHARACTERS)

    def example(self) -> str:
        """The first words of a held-out line."""
        lines = self.write(self.scored.x.values[:2000]).split("\n")
        line = next((line for line in lines[1:] if len(line) > LONG_LINE), lines[0])
        return line[: line.rfind(" ", 0, 20) + 1 or 10] or self.words[2]


def followed(examples: Examples) -> Followed:
    x = examples.x
    return Followed(x.joined(), replace(x, values=x.values[1:]).joined(), x.lengths)


def _opening(corpus: str, characters: int | None) -> Source:
    source = shipped(f"{corpus}.txt.xz")
    return replace(source, content=source.content.decode("utf-8")[:characters].encode("utf-8"))


def _without_copies(rows: Texts, seen: set[str]) -> str:
    """The text with each long line once, so that none is both trained on and held out."""
    first_time = []
    for line in rows.texts:
        first_time.append(line not in seen or (len(line) < LONG_LINE and len(line.split()) < 3))
        seen.add(line)
    text = "\n".join(rows.where(first_time, "copies").texts)
    if not SHORTEST_TEXT <= len(text) <= MAX_TEXT:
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


def _sides(train: str, held_out: str, validates: bool) -> list[str]:
    """The text to train on, then as much of the held-out and the validation text as is new."""
    unseen = without_echoes(held_out, train)
    if len(unseen) < min(len(held_out), SHORTEST_TEXT):
        return [train]
    if validates:
        rest, validation = cut_passages(train, min(len(train) // 12, MOST_VALIDATION_TEXT))
        if len(validation := without_echoes(validation, rest)) >= SHORTEST_TEXT:
            return [rest, unseen, validation]
    return [train, unseen]


def _windows(values: Array, length: int) -> Sequences:
    starts = np.arange(0, len(values) - 1, length)
    return Sequences(values, starts, np.minimum(length, len(values) - 1 - starts))
