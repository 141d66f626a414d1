"""The account of how a file was read: a preview, and a note on all that was left out or cut."""

from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager

from pydantic import BaseModel, ConfigDict, Field, field_validator

from ..messages import N_, GatelabError, _, listing

PREVIEW_ROWS = 5

NOTES = {
    "encoding": N_("The file was read as {items}. If its letters look wrong, set encoding."),
    "member": N_("Only the largest file in the archive was read: {items}."),
    "footer": N_("Rows below the table were left out: {items}."),
    "headless": N_("“{items}” was read as data. If it is a header, set columns to it."),
    "across": N_("The times run across the table, so it was read along its rows."),
    "guessed": N_("Several columns would do, and these were taken: {items}."),
    "inputs": N_("These columns are read beside the series, and are not forecast: {items}."),
    "picked": N_("Only the rows with {items} were read."),
    "joined": N_("The time was put together from these columns: {items}."),
    "code": N_("The value {items} looks like a code for a missing value, so it was read as blank."),
    "twice": N_("Times that occur more than once ({count:,}): {items}."),
    "sheet": N_("Only the sheet with the most rows was read: {items}."),
    "title": N_("Rows above the table were left out: {items}."),
    "empty": N_("Rows with an empty cell were left out ({count:,}): {items}."),
    "lone": N_("Labels that only one row has ({count:,}): {items}."),
    "blank": N_(
        "Rows without a value ({count:,}): {items}. The model reads the value before in their "
        "place, and they are never scored."
    ),
    "gap": N_("Empty rows were skipped ({count:,}): {items}."),
    "thousands": N_("The mark in numbers such as {items} was read as a thousands separator."),
    "reversed": N_("The newest row came first, so the series was turned round."),
    "sorted": N_("The rows were put in the order of the column {items}."),
    "shared": N_("Rows left out of training because they are also held out ({count:,}): {items}."),
    "cut": N_(
        "Rows cut to the number of tokens that the length setting allows ({count:,}): {items}."
    ),
    "long": N_(
        "Rows left out for having more tokens than the length setting ({count:,}): {items}."
    ),
    "copies": N_("Long lines left out for repeating another line ({count:,}): {items}."),
    "rare": N_("Tokens too rare to learn, all read as ⟨?⟩ ({count:,})."),
    "window": N_("The series is short, so the model reads only {items} values for each forecast."),
    "game": N_("These pairs are generated: first names, with “ub” put before their vowels."),
    "opening": N_("The shipped text is long, so only its first {items} characters are used."),
    "generated": N_("These reviews are model-written and model-labelled: real ones are harder."),
    # Only in runs that an earlier gatelab saved:
    "total": N_("The total in row {items} was left out."),
    "unordered": N_(
        "The column {items} gives no order in time, so the rows keep the file's order."
    ),
    "repeated": N_("Rows that repeat the time of another ({count:,}): {items}."),
}


class Account(BaseModel):
    """What was read from one file. It is saved with a run, so it holds no translated text."""

    model_config = ConfigDict(defer_build=True)

    file: str
    is_shipped: bool = False
    count: int = 0  # rows or values
    columns: list[str] = []  # those that were read; none for plain text
    offered: list[str] = []  # all that the file has
    preview: list[list[str]] = []
    remarks: list[tuple[str, int, str]] = []  # key in NOTES, count, items
    # For choosing the columns, and never saved: the cells of columns that are not trained on.
    first_rows: list[list[str]] = Field(default=[], exclude=True)
    time_columns: list[str] = Field(default=[], exclude=True)
    time_parts: list[str] = Field(default=[], exclude=True)  # those that are joined
    groups: dict[str, list[str]] = Field(default={}, exclude=True)  # of several series

    @field_validator("remarks")
    @classmethod
    def _known(cls, remarks: list[tuple[str, int, str]]) -> list[tuple[str, int, str]]:
        if any(remark[0] not in NOTES for remark in remarks):
            raise ValueError("unknown note")
        return remarks

    def note(self, key: str, items: Sequence[object]) -> None:
        """Record what happened to some rows or names, if there are any."""
        if len(items):
            self.remarks.append((key, len(items), listing(items[:9], most=8)))

    def fault(self, message: str, /, asks: bool = False, **values: object) -> "FileError":
        """An error that names the file. If it `asks`, the columns setting is the answer."""
        error = FileError(_(message, name=self.file, names=listing(self.offered), **values))
        error.account, error.asks = self, asks
        return error

    @contextmanager
    def refusing(self, message: str) -> Iterator[None]:
        """Libraries have many ways to say that a file is damaged."""
        try:
            yield
        except GatelabError:
            raise
        except Exception:
            raise self.fault(message) from None

    def keep(self, *columns: Sequence[object]) -> None:
        """Record the rows that came out."""
        self.count = len(columns[0])
        first_rows = zip(*(column[:PREVIEW_ROWS] for column in columns))
        self.preview = [[str(cell)[:300] for cell in row] for row in first_rows]

    def sentences(self) -> list[str]:
        if self.columns:
            summary = _(
                "Read {count:,} rows of {file}. Columns: {columns}.",
                count=self.count,
                file=self.file,
                columns=listing(self.columns),
            )
        else:
            summary = _("Read {count:,} lines of {file}.", count=self.count, file=self.file)
        return [summary, *self.notes()]

    def notes(self, keys: Container[str] = NOTES) -> list[str]:
        remarks = (remark for remark in self.remarks if remark[0] in keys)
        return [_(NOTES[key], count=count, items=items) for key, count, items in remarks]


class FileError(GatelabError):
    account: Account  # as far as reading got, with the best guess at the columns
    asks: bool
