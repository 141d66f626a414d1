"""One to many: play the tune that starts on a given note."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from ..batches import END
from ..data.source import Source
from ..messages import N_, _
from ..settings import DataSettings
from .base import SequenceTask
from .examples import Examples, Sequences
from .generated import END_LABEL

HOLD = "-"  # the note before lasts one beat more
PITCHES = {  # as MIDI numbers: A4, at 440 Hz, is 69, and each semitone adds 1
    **{"C4": 60, "D4": 62, "E4": 64, "F4": 65, "G4": 67},
    **{"A4": 69, "Bb4": 70, "B4": 71, "C5": 72, "D5": 74},
}
# The openings of tunes in the public domain, a symbol a beat. Each starts on its own note.
TUNES = {
    N_("Twinkle, Twinkle, Little Star"): "C4 C4 G4 G4 A4 A4 G4 - F4 F4 E4 E4 D4 D4 C4 -",
    N_("Ode to Joy"): "E4 E4 F4 G4 G4 F4 E4 D4 C4 C4 D4 E4 E4 D4 D4 -",
    N_("Frère Jacques"): "F4 G4 A4 F4 F4 G4 A4 F4 A4 Bb4 C5 - A4 Bb4 C5 -",
    N_("London Bridge"): "G4 A4 G4 F4 E4 F4 G4 - D4 E4 F4 - E4 F4 G4 -",
    N_("Mary Had a Little Lamb"): "B4 A4 G4 A4 B4 B4 B4 - A4 A4 A4 - B4 D5 D5 -",
}


class Note(NamedTuple):
    name: str
    start: int  # in beats, from 0
    beats: int


def notes_of(symbols: Sequence[str]) -> list[Note]:
    notes: list[Note] = []
    for beat, symbol in enumerate(symbols):
        if symbol in PITCHES:
            notes.append(Note(symbol, beat, 1))
        elif symbol == HOLD and notes:
            notes[-1] = notes[-1]._replace(beats=notes[-1].beats + 1)
    return notes


def hertz(symbol: str) -> float:
    """0 for a symbol that starts no note."""
    return 440 * 2 ** ((PITCHES[symbol] - 69) / 12) if symbol in PITCHES else 0


class Melody(SequenceTask):
    shape = "generate"
    score_name = N_("tunes played exactly")
    output_separator = " "

    @classmethod
    def make(cls, settings: DataSettings, data: Source | None, test: Source | None) -> Self:
        tunes = [tune.split() for tune in TUNES.values()]
        labels = (END_LABEL, HOLD, *PITCHES)
        starts = Sequences.of([[k] for k in range(len(tunes))])
        notes = Sequences.of([[*map(labels.index, tune), END] for tune in tunes])
        words = tuple(tune[0] for tune in tunes)
        return cls(Examples(starts, notes), None, 1 / len(tunes), words, labels)

    def split(self, text: str) -> list[str]:
        """A plain C means C4."""
        return [note + "4" * (len(note) == 1) for note in text.split()]

    def notes(self) -> list[str]:
        return [
            _(
                "This model memorises {count} tunes. Nothing is held out, so its score says "
                "how well it remembers them, not how it would do on new music.",
                count=len(self.train),
            )
        ]
