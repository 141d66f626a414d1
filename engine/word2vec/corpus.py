"""The text that word2vec learns from: shipped, generated or the user's own."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, Self

import numpy as np
from pydantic import BaseModel, PositiveInt, TypeAdapter

from ..data.account import Account
from ..data.source import Source, shipped
from ..data.texts import read_text
from ..data.tokens import choose_tokens, tokenize
from ..learning import Array, Task
from ..messages import N_, GatelabError, _, listing
from . import word_ids
from .passages import MAX_HELD_OUT, hold_out
from .sampler import UnigramSampler, keep_probabilities
from .settings import Word2VecSettings, fitted
from .toy import toy_text
from .word_ids import BREAK

BOOKS = ("austen", "shakespeare", "dictionary")
SHORT_TEXT = 50_000  # words
LINE_START = re.compile(r"(.{1,180}\S{0,40}).*")  # enough to show, ending with a whole word


class Report(BaseModel):
    """How a text was read."""

    words: int = 0  # before any were dropped
    lines: int = 0
    from_file: bool = False
    account: Account | None = None  # of the file
    rare_words: int = 0  # distinct ones
    rare_examples: list[str] = []
    alone: int = 0  # words with no neighbour on their line
    held_out: int = 0
    first_lines: list[tuple[str, list[str]]] = []  # each with its tokens


@dataclass(eq=False, repr=False)
class Corpus(Task):
    words: list[str]  # commonest first
    counts: Array
    text: Array  # word ids, with BREAK after each sentence
    held_out: Array  # likewise
    baseline: float = float("nan")
    report: Report = field(default_factory=Report)
    steps_an_epoch: int | None = None  # only for a run that was saved in format 1

    score_name = N_("held-out loss")
    baseline_name = N_("word counts alone")
    higher_is_better = False
    takes_files = True
    corpora = ("all", *BOOKS, "toy")
    reads_seed = False
    data_settings = (
        *("corpus", "language", "columns", "tokens", "min_count"),
        *("negatives", "power", "subsample"),  # for the baseline
    )

    @classmethod
    def make(cls, settings: Word2VecSettings, data: Source | None, test: Source | None) -> Self:
        if test is not None:
            raise GatelabError(
                _("word2vec holds out passages of its own text. Leave out the test file.")
            )
        report, tokens = Report(from_file=data is not None), str(settings.tokens or "word")
        if data is None:
            texts = _shipped(settings)
        else:
            whole, report.account = read_text(data, settings.columns)
            texts, tokens = iter([whole]), settings.tokens or choose_tokens([whole], True)
        seen, text = word_ids.number_words(_noting(texts, tokens, report), tokens)
        counts = word_ids.count_words(text, len(seen))
        report.words, report.lines = int(counts.sum()), len(text) - int(counts.sum())
        chosen = fitted(settings, max(report.words, 1))
        kept, rare = word_ids.commonest_first(counts, chosen.min_count)
        report.rare_words, report.rare_examples = len(rare), [seen[i] for i in rare[:8]]
        words, counts = [seen[i] for i in kept], counts[kept]

        text = word_ids.tidy(word_ids.renumber(text, kept, len(seen)))
        if not len(text):
            raise GatelabError(
                _(
                    "No line has two words that occur often enough, so no word has a neighbour. "
                    "Put a whole sentence on each line, or lower the minimum count (min_count)."
                )
            )
        paired = _length(text)
        report.alone = int(counts.sum()) - paired
        text = word_ids.shuffle(text, np.random.default_rng(0))  # every seed shares this corpus
        rest, held_out = hold_out(text, len(words))
        if len(held_out):
            text, report.held_out = rest, paired - _length(rest)
        else:
            held_out = word_ids.tidy(text[:MAX_HELD_OUT])
        yes, no = yes_and_no(counts, chosen)
        baseline = float(yes @ np.log1p(no / yes) + no @ np.log1p(yes / no))
        return cls(words, counts, text, held_out, baseline, report)

    def pack(self) -> tuple[dict[str, Any], dict[str, Array]]:
        info = {"words": self.words, "baseline": self.baseline, "report": self.report.model_dump()}
        info["steps_an_epoch"] = self.steps_an_epoch
        return info, {"counts": self.counts, "text": self.text, "held_out": self.held_out}

    @classmethod
    def unpack(cls, info: dict[str, Any], arrays: dict[str, Array]) -> Self:
        words, counts, texts = info["words"], arrays["counts"], (arrays["text"], arrays["held_out"])
        if not (
            all(isinstance(word, str) and word for word in words)
            and counts.shape == (len(set(words)),) == (len(words),)
            and counts.dtype == np.int64
            and counts.min() > 0
            and all(_is_text(text, len(words)) for text in texts)
        ):
            raise ValueError("the vocabulary and the text do not fit together")
        steps = TypeAdapter(PositiveInt | None).validate_python(info["steps_an_epoch"])
        report = Report.model_validate(info["report"])
        return cls(list(words), counts, *texts, float(info["baseline"]), report, steps)

    @property
    def from_file(self) -> bool:
        return self.report.from_file

    @property
    def is_for_memorising(self) -> bool:
        return not self.report.held_out

    def summary(self) -> dict[str, Any]:
        examples = {"examples": self.report.lines} if self.report.from_file else {}
        return {"words": self.report.words, "vocabulary": len(self.words), **examples}

    def notes(self) -> list[str]:
        report = self.report
        notes = [
            _(
                "Read {words:,} words on {lines:,} lines, and kept a vocabulary of {size:,}. "
                "A window never crosses the end of a line.",
                words=report.words,
                lines=report.lines,
                size=len(self.words),
            )
        ]
        notes += report.account.notes() if report.account else []
        if report.rare_words:
            notes.append(
                _(
                    "Dropped {rare:,} different words for occurring less often than the minimum "
                    "count ({share:.1%} of the text), such as: {examples}.",
                    rare=report.rare_words,
                    share=1 - self.counts.sum() / report.words,
                    examples=listing(report.rare_examples),
                )
            )
        if report.alone:
            notes.append(
                _("Words left out for being alone on their line: {count:,}.", count=report.alone)
            )
        if report.held_out:
            notes.append(_("Held out {count:,} words to measure the loss.", count=report.held_out))
        else:
            notes.append(_("No passage could be held out, so the score is on the training text."))
        return notes + list(filter(None, [self.obstacle()]))

    def obstacle(self) -> str | None:
        if not self.from_file or self.report.words >= SHORT_TEXT:
            return None
        return _(
            "The text is short, with {words:,} words. The vectors can show which words share its "
            "sentences, but finding words of similar meaning takes hundreds of thousands.",
            words=self.report.words,
        )

    def sentence(self, number: int, size: int, longest: int = 14) -> Array:
        """The start of a training sentence, in the `size` commonest words. Empty if none is."""
        text = self.text[:5000]
        text = word_ids.tidy(text[text < size])
        sentences = np.split(text, np.flatnonzero(text == BREAK)[:-1] + 1)
        return sentences[number % len(sentences)][:-1][:longest]


def yes_and_no(counts: Array, settings: Any) -> tuple[Array, Array]:
    """How often each word is the true one in a pair, and how often it counts as a negative.

    A model that knows only how common each word is does best to score it log(yes / no).
    """
    yes = counts * keep_probabilities(counts, settings.subsample)
    yes /= yes.sum()
    drawn = UnigramSampler(counts, settings.power).probabilities
    no = settings.negatives * drawn * (1 - yes)  # the true word is no negative
    return yes, no


def _noting(texts: Iterator[str], tokens: str, report: Report) -> Iterator[str]:
    """The texts, one at a time, with their first lines put in the report."""
    for text in texts:
        if not report.first_lines:
            lines = [line[1] for line in islice(LINE_START.finditer(text, 0, 100_000), 5)]
            report.first_lines = [(line, tokenize(line, tokens)) for line in lines]
        yield text


def _shipped(settings: Word2VecSettings) -> Iterator[str]:
    name = settings.corpus or "all"
    if name == "toy":
        yield toy_text(settings.language)
        return
    if settings.language != "en":
        raise GatelabError(
            _("The shipped books are in English. For Korean, use the toy corpus or your own text.")
        )
    for book in BOOKS if name == "all" else [name]:
        yield shipped(f"{book}.txt.xz").content.decode("utf-8")


def _length(text: Array) -> int:
    return int(np.count_nonzero(text != BREAK))


def _is_text(text: Array, size: int) -> bool:
    return bool(
        text.ndim == 1
        and text.dtype == np.int32
        and BREAK <= text.min() <= text.max() < size
        and len(word_ids.tidy(text)) >= len(text) - 1 > 0
    )
