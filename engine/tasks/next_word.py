"""A language model: predict the next word of a running text."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from ..baselines import Baseline, Perplexity
from ..data.account import Account
from ..data.tokens import choose_tokens, tokenize
from ..learning import Array
from ..messages import N_
from .characters import RunningText, followed
from .naive import frequency_loss, kneser_ney_loss
from .vocabulary import UNKNOWN, choose_words, encode

MOST_WORDS = 2000  # the softmax over them is most of the work
MARKS = re.compile(r"([.,;:!?。、，！？])")  # each is a token, so that sentences have an end
SPACE_BEFORE_MARK = re.compile(" " + MARKS.pattern)


class NextWord(RunningText):
    """Every rare word is one and the same symbol, for the baselines as for the model."""

    score_name = N_("perplexity")
    baseline_name = N_("a Kneser-Ney bigram model")
    tally = Perplexity
    corpora = ("austen", "shakespeare")
    shipped_characters = None
    epochs = (3, 60, 1100)
    samples = (1, 60)
    separator = " "

    @classmethod
    def cut(cls, text: str) -> list[str]:
        kind = choose_tokens([text], keep_spaced_words=True)
        tokens: list[str] = []
        for place, part in enumerate(MARKS.split(text)):
            tokens += [part] if place % 2 else filter(str.strip, tokenize(part, kind))
        return tokens

    @classmethod
    def vocabulary(cls, tokens: Sequence[str], account: Account) -> tuple[str, ...]:
        """A word used once counts as rare, so that the model also learns how often those come."""
        return choose_words([tokens], account, MOST_WORDS, fewest_uses=2)

    @cached_property
    def naive_baselines(self) -> list[Baseline]:
        counted = followed(self.train), followed(self.scored), len(self.words)
        return [
            Baseline(self.baseline_name, Perplexity(*kneser_ney_loss(*counted))),
            Baseline(N_("word counts alone (unigram)"), Perplexity(*frequency_loss(*counted))),
        ]

    def other_scores(self, score: float) -> dict[str, Any]:
        return {}

    def read(self, text: str) -> Array:
        return encode(self.cut(text), self.numbers)

    def spell(self, symbols: Array) -> str:
        """Each word brings its space, so that a text can be joined to its beginning."""
        return SPACE_BEFORE_MARK.sub(r"\1", "".join(" " + self.words[k] for k in symbols))

    def write(self, x: Array) -> str:
        return super().write(x).lstrip()

    def example(self) -> str:
        """The beginning of a held-out sentence, with no rare word if there is such a one."""
        text = self.scored.x.values[:3000]
        starts = [k + 1 for k, symbol in enumerate(text[:-7]) if self.words[symbol] == "."] or [0]
        beginnings = (text[start : start + 6] for start in starts)
        return self.write(min(beginnings, key=lambda x: UNKNOWN in x or "." in self.tokens(x)))
