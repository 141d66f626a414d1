"""What the tasks on real data share: shipped files, the held-out split and the account of both."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np

from ..data.account import Account
from ..data.texts import Texts
from ..learning import Array
from ..messages import GatelabError, _
from .base import SequenceTask
from .vocabulary import joint, numbering, visible

MOST_HELD_OUT = 5000  # rows, roughly: more would only slow the scoring down


class FileTask(SequenceTask):
    """Its `facts` hold "accounts", one for each file that was read."""

    takes_files = True

    @cached_property
    def accounts(self) -> list[Account]:
        return [Account(**account) for account in self.facts["accounts"]]

    @property
    def from_file(self) -> bool:
        return not all(account.is_shipped for account in self.accounts)

    def summary(self) -> dict[str, Any]:
        return {"examples": self.accounts[0].count}

    def notes(self) -> list[str]:
        split = _(
            "{train:,} examples train the model, and {held_out:,} are held out.",
            train=len(self.train),
            held_out=len(self.scored),
        )
        return [*(note for account in self.accounts for note in account.sentences()), split]

    @classmethod
    def unpack(cls, info: dict[str, Any], arrays: dict[str, Array]) -> Self:
        task = super().unpack(info, arrays)
        if not task.accounts:
            raise ValueError("no file is accounted for")
        return task


class TextTask(FileTask):
    """It reads tokens, and any that it does not know as one and the same."""

    @cached_property
    def numbers(self) -> dict[str, int]:
        return numbering(self.words)

    def tokens(self, x: Array) -> list[str]:
        return [visible(self.words[symbol]) for symbol in x]

    def write(self, x: Array) -> str:
        return joint(self.facts["tokens"]).join(self.words[symbol] for symbol in x)


def account(*accounts: Account) -> dict[str, Any]:
    """The accounts as `facts`. Both sides of a split may come from one."""
    distinct = {id(account): account for account in accounts}
    return {"accounts": [account.model_dump(mode="json") for account in distinct.values()]}


def split_rows(data: Texts, test: Texts | None, by_label: bool = False) -> tuple[Texts, Texts]:
    """The rows to train on and those held out. No text is on both sides."""
    if test is None:
        strata = data.answers if by_label else [""] * len(data.texts)
        held = _hold_out(data.texts, strata, data.account.file)
        return data.where([not row for row in held]), data.where(held)
    held_texts = set(test.texts)
    unseen = [text not in held_texts for text in data.texts]
    if not any(unseen):
        raise GatelabError(
            _(
                "Every row of {name} is also in the test file. Use a test file with other rows, "
                "or none.",
                name=data.account.file,
            )
        )
    return data.where(unseen, "shared"), test


def within_length(rows: Texts, lengths: Iterable[int], limit: int) -> Texts:
    """Leave out the rows that have too many tokens."""
    fits = [length <= limit for length in lengths]
    if not any(fits):
        raise GatelabError(
            _(
                "Every row of {name} has more than {limit} tokens. Raise the length setting, "
                "or use shorter rows.",
                name=rows.account.file,
                limit=limit,
            )
        )
    return rows.where(fits, "long")


def _hold_out(keys: Sequence[str], strata: Sequence[str], name: str) -> list[bool]:
    """Which rows to hold out: a fifth of each stratum, with equal keys all on one side.

    The split ignores the seed, so that runs on one file are scored on the same rows.
    """
    distinct = list(dict(zip(keys, strata)).items())
    every = max(5, len(distinct) // MOST_HELD_OUT)
    seen: Counter[str] = Counter()
    held = set()
    for place in np.random.default_rng(0).permutation(len(distinct)).tolist():
        key, stratum = distinct[place]
        seen[stratum] += 1
        if seen[stratum] % every == 2:  # the first of a stratum always trains
            held.add(key)
    if not held:
        raise GatelabError(
            _(
                "{name} has too few different rows to hold any out. Add rows, or give a test file.",
                name=name,
            )
        )
    return [key in held for key in keys]
