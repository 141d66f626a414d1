"""Text classification: read a text, then name its label."""

import unicodedata
from collections import Counter
from collections.abc import Container
from functools import cached_property
from itertools import chain
from typing import NamedTuple, Self

import numpy as np

from ..baselines import Baseline, Tally
from ..data.source import Source, shipped
from ..data.texts import Texts, read_labelled
from ..data.tokens import choose_tokens, fold, tokenize
from ..learning import Array
from ..messages import N_, GatelabError, _, listing, shorten
from ..settings import DataSettings
from .base import commonest_share
from .classical import tf_idf_labels
from .examples import Examples, Sequences
from .files import TextTask, account_facts, split_rows
from .vocabulary import (
    GAP,
    UNKNOWN,
    UNKNOWN_MARK,
    choose_words,
    encode,
    encode_rows,
    joint,
    numbering,
    tokens_of,
)

MOST_WORDS = 30_000
OWN_WORD_USES = 3  # a word used less often is read as its stem, which it may share with others
STEM = 5  # letters


class Reviews(NamedTuple):
    file: str
    labels: dict[str, str]
    is_model_written: bool


REVIEWS = {
    "en": Reviews("reviews.tsv", {"0": "negative", "1": "positive"}, False),
    "ko": Reviews("reviews_ko.tsv", {"0": "부정", "1": "긍정"}, True),
}


class Classification(TextTask):
    data_settings = ("language", "columns", "tokens", "length")
    epochs = (8, 200, 20_000)
    fewest_validated = 600
    batch_by_length = True
    is_prose = True

    @classmethod
    def make(cls, settings: DataSettings, data: Source | None, test: Source | None) -> Self:
        rows = read_labelled(data, settings.columns) if data else _reviews(settings, bool(test))
        kind = settings.tokens or choose_tokens(rows.texts)
        given = read_labelled(test, settings.columns, rows.account) if test else None
        train, held_out, *validation = split_rows(
            _tokenized(rows, kind, settings.length),
            _tokenized(given, kind, settings.length) if given else None,
            by_label=True,
        )
        labels = _labels(train, held_out)
        words = _words(train)
        known = set(words)

        def examples(side: Texts) -> Examples:
            y = encode(side.answers, numbering(labels))
            rows = [GAP.join(_stemmed(tokens, known)) for tokens in tokens_of(side.texts)]
            return Examples(encode_rows(rows, words), y)

        scored = examples(held_out)
        facts = account_facts(train.account, held_out.account) | {
            "tokens": kind,
            "texts": [row.replace(GAP, joint(kind)) for row in held_out.texts],
        }
        baseline = commonest_share(np.asarray(scored.y))
        sides = examples(train), scored
        return cls(*sides, baseline, words, labels, facts, *map(examples, validation))

    @cached_property
    def classical_baselines(self) -> list[Baseline]:
        """It has no use for validation rows, so it trains on them too."""
        sides = [side for side in (self.train, self.validation) if side]
        x = Sequences.chained([side.x for side in sides])
        y = np.concatenate([side.labels()[0] for side in sides])
        in_pairs = self.facts["tokens"] == "char"
        given = tf_idf_labels(x, y, self.scored.x, len(self.words), in_pairs)
        return [Baseline(N_("TF-IDF with logistic regression"), Tally.of(given == self.scored.y))]

    def validation_error(self, losses: Tally, scores: Tally) -> float:
        """Not the loss, which a few sure mistakes raise while the accuracy still improves."""
        return 1 - scores.mean

    def split(self, text: str) -> list[str]:
        return _tokens(text, self.facts["tokens"])

    def read(self, text: str) -> Array:
        tokens = self.split(text) if text.strip() else []
        return encode(_stemmed(tokens, self.numbers), self.numbers)

    def warning(self, x: Array) -> str | None:
        # Spaces and punctuation are always known, and say nothing about the text.
        telling = [k for k in x if k == UNKNOWN or not _is_mark(self.words[k])]
        known = sum(k != UNKNOWN for k in telling)
        if 2 * known > len(telling):
            return None
        if not known:
            return _("The model knows no word of this text, so it cannot tell.")
        if self.facts["tokens"] == "char":
            message = N_(
                "The model knows only {known} of these {count} characters, too few to tell."
            )
        else:
            message = N_("The model knows only {known} of these {count} words, too few to tell.")
        return _(message, known=known, count=len(telling))

    def example(self) -> str:
        """A held-out text that fits on a screen and, if there is one, has no unknown token."""
        x = self.scored.x
        rows = range(min(len(x), 500))
        return self.facts["texts"][
            min(rows, key=lambda row: (UNKNOWN in x[row], abs(len(x[row]) - 10)))
        ]


def _reviews(settings: DataSettings, keep_labels: bool) -> Texts:
    reviews = REVIEWS[settings.language]
    rows = read_labelled(shipped(reviews.file), settings.columns)
    rows.account.note("generated", [reviews.file] * reviews.is_model_written)
    if keep_labels:  # a test file has to match them
        return rows
    return rows._replace(answers=[reviews.labels.get(label, label) for label in rows.answers])


def _tokens(text: str, kind: str) -> list[str]:
    """A text of punctuation alone is one unknown token."""
    return tokenize(" ".join(fold(text).split()), kind) or [UNKNOWN_MARK]


def _is_mark(token: str) -> bool:
    return unicodedata.category(token[0]).startswith(("P", "Z"))


def _tokenized(rows: Texts, kind: str, length: int) -> Texts:
    texts, cut = [], []
    for row, text in zip(rows.rows, rows.texts):
        tokens = _tokens(text, kind)
        texts.append(GAP.join(tokens[:length]))
        if len(tokens) > length:
            cut.append(row)
    rows.account.note("cut", cut)
    return rows._replace(texts=texts)


def _words(train: Texts) -> tuple[str, ...]:
    counts = Counter(chain.from_iterable(tokens_of(train.texts)))
    common = {word for word, uses in counts.most_common(MOST_WORDS) if uses >= OWN_WORD_USES}
    rows = (_stemmed(tokens, common) for tokens in tokens_of(train.texts))
    return choose_words(rows, train.account, MOST_WORDS, fewest_uses=2)


def _stemmed(tokens: list[str], known: Container[str]) -> list[str]:
    return [token if token in known else token[:STEM] for token in tokens]


def _labels(train: Texts, held_out: Texts) -> tuple[str, ...]:
    labels = tuple(sorted(set(train.answers)))
    if len(labels) < 2:
        raise GatelabError(
            _(
                "Every training row of {name} has the label “{label}”. A classifier needs at "
                "least two labels: add rows, or set columns to the text and the label.",
                name=train.account.file,
                label=shorten(labels[0]),
            )
        )
    for row, label in zip(held_out.rows, held_out.answers):
        if label not in labels:
            raise GatelabError(
                _(
                    "Row {row} of {name} has the label “{label}”, which no training row has. "
                    "Use one of: {labels}.",
                    row=row,
                    name=held_out.account.file,
                    label=shorten(label),
                    labels=listing(labels),
                )
            )
    return labels
