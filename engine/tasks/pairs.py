"""Pairs: an encoder reads the first text of a row, and a decoder writes the second."""

import re
from collections import Counter
from functools import cached_property
from typing import Self

import numpy as np

from ..baselines import Baseline
from ..batches import END, Batch
from ..data.source import Source, shipped
from ..data.texts import Texts, read_lines, read_pairs
from ..data.tokens import tokenize
from ..learning import Array
from ..messages import N_
from ..settings import DataSettings
from .examples import Examples
from .files import TextTask, account_facts, split_rows, within_length
from .naive import Followed, bigram_loss
from .vocabulary import END_MARK, GAP, UNKNOWN, choose_words, encode, encode_rows, joint, tokens_of

MOST_WORDS = 5000
SENTENCE = 40  # characters; texts that are longer on average are cut into words


class Pairs(TextTask):
    shape = "translate"
    score_name = N_("exact matches")
    data_settings = ("columns", "tokens", "length")
    epochs = (10, 1000, 4000)
    batch_by_length = True

    @classmethod
    def make(cls, settings: DataSettings, data: Source | None, test: Source | None) -> Self:
        rows = read_pairs(data, settings.columns) if data else _ubbi_dubbi()
        kind = settings.tokens or _fitting_tokens(rows, settings.length)
        train, held_out, *validation = split_rows(
            _tokenized(rows, kind, settings.length),
            _tokenized(read_pairs(test, settings.columns), kind, settings.length) if test else None,
        )
        words = choose_words(tokens_of(train.texts), train.account, MOST_WORDS)
        labels = choose_words(tokens_of(train.answers), train.account, MOST_WORDS)

        def examples(side: Texts) -> Examples:
            ended = [answer + GAP + END_MARK for answer in side.answers]
            return Examples(encode_rows(side.texts, words), encode_rows(ended, labels))

        baseline = max(Counter(held_out.answers).values()) / len(held_out.answers)
        facts = account_facts(train.account, held_out.account) | {"tokens": kind}
        sides = examples(train), examples(held_out)
        return cls(*sides, baseline, words, labels, facts, *map(examples, validation))

    @cached_property
    def naive_baselines(self) -> list[Baseline]:
        """A file may show only one of many right answers, so the loss is compared too."""
        found = [Baseline(self.baseline_name, self.naive_score())]
        if self.from_file:
            loss = bigram_loss(_followed(self.train), _followed(self.scored), len(self.labels))
            found.append(Baseline(N_("a bigram model of the answers"), loss, is_loss=True))
        return found

    @property
    def mismatched(self) -> Examples | None:
        if not self.from_file:
            return None
        rows = np.random.default_rng(0).permutation(len(self.scored))
        return Examples(self.scored.x.at(rows), self.scored.y)

    def score(self, outputs: Array, batch: Batch) -> tuple[Array, Array]:
        """Writing ⟨?⟩ for a token outside the vocabulary is not an exact match."""
        right, asked = super().score(outputs, batch)
        return right & (batch.y != UNKNOWN).all(axis=0), asked

    def read(self, text: str) -> Array:
        return encode(tokenize(text.strip(), self.facts["tokens"]), self.numbers)

    def spell(self, symbols: Array) -> str:
        return joint(self.facts["tokens"]).join(self.labels[symbol] for symbol in symbols)


def _followed(examples: Examples) -> Followed:
    """Each answer ends with END, which is also what the next one starts from."""
    y = examples.labels().T
    after = y[y >= 0]
    return Followed(np.insert(after[:-1], 0, END), after, (y >= 0).sum(axis=1))


def _ubbi_dubbi() -> Texts:
    """A language game that puts "ub" before each run of vowels: james becomes jubamubes."""
    names = read_lines(shipped("names.txt"))
    answers = [re.sub("[aeiou]+", r"ub\g<0>", name) for name in names.texts]
    names.account.columns = ["name", "Ubbi Dubbi"]
    names.account.keep(names.texts, answers)
    names.account.note("game", [names.account.file])
    return names._replace(answers=answers)


def _fitting_tokens(rows: Texts, length: int) -> str:
    """Characters, unless the inputs are sentences or over a tenth of the rows would not fit."""
    are_sentences = sum(map(len, rows.texts)) > SENTENCE * len(rows.texts)
    too_long = sum(max(map(len, pair)) > length for pair in zip(rows.texts, rows.answers))
    return "word" if are_sentences or 10 * too_long > len(rows.texts) else "char"


def _tokenized(rows: Texts, kind: str, length: int) -> Texts:
    texts = [GAP.join(tokenize(text, kind)) for text in rows.texts]
    answers = [GAP.join(tokenize(text, kind)) for text in rows.answers]
    lengths = (1 + max(text.count(GAP), answer.count(GAP)) for text, answer in zip(texts, answers))
    return within_length(rows._replace(texts=texts, answers=answers), lengths, length)
