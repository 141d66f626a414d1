"""What the tasks on real data share: shipped files, the held-out split and the account of both."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import repeat
from typing import Any, ClassVar, Self

import numpy as np

from ..data.account import Account
from ..data.texts import Texts
from ..learning import Array
from ..messages import GatelabError, _
from .base import SequenceTask
from .vocabulary import joint, numbering, visible

MOST_HELD_OUT = 5000  # rows, roughly: more would only slow the scoring down
MOST_VALIDATION = 300  # rows, roughly: they are scored at every point of the curves
FEWEST_VALIDATION = 5  # fewer would choose the weights by luck
LITTLE_TEXT = 5000  # tokens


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
        notes = [note for account in self.accounts for note in account.sentences()]
        if self.held_out is None:
            return [*notes, _("All of it repeats, so nothing could be held out.")]
        if self.validation is None:
            return [*notes, split]
        choosing = _(
            "Another {count:,} are for validation: the weights that do best on them are kept.",
            count=len(self.validation),
        )
        return [*notes, split, choosing]

    @classmethod
    def unpack(cls, info: dict[str, Any], arrays: dict[str, Array]) -> Self:
        task = super().unpack(info, arrays)
        if not task.accounts:
            raise ValueError("no file is accounted for")
        return task


class TextTask(FileTask):
    """It reads tokens, and any that it does not know as one and the same."""

    fewest_validated: ClassVar[int] = 0  # updates; with validation, too many do no harm

    @cached_property
    def numbers(self) -> dict[str, int]:
        return numbering(self.words)

    @cached_property
    def originals(self) -> Array | None:
        return None if self.rows_depend else self.scored.x.numbered()

    def default_steps(self, batch: int) -> int:
        fewest = 0 if self.validation is None else self.fewest_validated
        return max(super().default_steps(batch), fewest)

    def obstacle(self) -> str | None:
        tokens = int(self.train.x.lengths.sum())
        if tokens >= LITTLE_TEXT:
            return super().obstacle()
        return super().obstacle() or _(
            "There is too little text: {tokens:,} tokens to train on. Add more.", tokens=tokens
        )

    def tokens(self, x: Array) -> list[str]:
        return [visible(self.words[symbol]) for symbol in x]

    def write(self, x: Array) -> str:
        return joint(self.facts["tokens"]).join(self.words[symbol] for symbol in x)


def account_facts(*accounts: Account) -> dict[str, Any]:
    """The accounts as `facts`. Both sides of a split may come from one."""
    distinct = {id(account): account for account in accounts}
    return {"accounts": [account.model_dump(mode="json") for account in distinct.values()]}


def split_rows(data: Texts, test: Texts | None, by_label: bool = False) -> list[Texts]:
    """The rows to train on, those held out and, from a user's file, some for validation.

    No text is on two sides.
    """
    if test is None:
        train, test = _set_aside(data, by_label, 5, 2, MOST_HELD_OUT)
    else:
        train = _apart_from(data, test)
    if not test.texts:
        raise GatelabError(
            _(
                "{name} has too few different rows to hold any out. Add rows, or give a test file.",
                name=data.account.file,
            )
        )
    if data.account.is_shipped:
        return [train, test]
    rest, validation = _set_aside(train, by_label, 10, 5, MOST_VALIDATION)
    return [rest, test, validation] if len(validation.texts) >= FEWEST_VALIDATION else [train, test]


def _apart_from(data: Texts, test: Texts) -> Texts:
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
    return data.where(unseen, "shared")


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


def _set_aside(data: Texts, by_label: bool, every: int, first: int, most: int) -> list[Texts]:
    """The rest, and one text in `every` of each label, from its `first`. Equal texts stay together.

    The split ignores the seed, so that runs on one file are scored on the same rows.
    """
    distinct = list(dict(zip(data.texts, data.answers if by_label else repeat(""))).items())
    every = max(every, len(distinct) // most)
    seen: Counter[str] = Counter()
    chosen = set()
    for place in np.random.default_rng(0).permutation(len(distinct)).tolist():
        text, label = distinct[place]
        seen[label] += 1
        if seen[label] % every == first:
            chosen.add(text)
    aside = [text in chosen for text in data.texts]
    return [data.where([not row for row in aside]), data.where(aside)]
