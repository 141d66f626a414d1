"""What one browser has predicted, seen and written. No link carries any of it."""

from typing import NamedTuple

from gatelab.ui.lessons.database import pseudonym, query
from gatelab.ui.lessons.files import Place
from gatelab.ui.lessons.results import Result

MOST_ROWS = {"predictions": 100_000, "writing": 5_000}  # beyond these, the oldest go
MAX_NAME, MAX_ANSWER = 80, 5_000


class Entry(NamedTuple):
    guess: int
    result: Result | None


class Writing(NamedTuple):
    name: str = ""
    answer: str = ""


class Notebook:
    def __init__(self, browser: str) -> None:
        self.learner = pseudonym(browser, "notebook")

    def entries(self, places: list[Place]) -> list[tuple[Place, Entry]]:
        """For those of the questions that have been answered."""
        rows = query(
            "SELECT question, guess, result FROM predictions WHERE learner = ?", self.learner
        )
        found = {question: (guess, result) for question, guess, result in rows}
        answered = [(place, *found[key]) for place in places if (key := _key(place)) in found]
        return [
            (place, Entry(guess, result and Result.model_validate_json(result)))
            for place, guess, result in answered
        ]

    def entry(self, place: Place) -> Entry | None:
        return next((entry for _place, entry in self.entries([place])), None)

    def predict(self, place: Place, guess: int) -> None:
        """The first prediction stands."""
        row = self.learner, place.name, _key(place), guess
        query("INSERT OR IGNORE INTO predictions VALUES (?, ?, ?, ?, NULL)", *row)
        _trim("predictions")

    def record(self, place: Place, result: Result) -> None:
        """The first result stands."""
        query(
            "UPDATE predictions SET result = ? "
            "WHERE learner = ? AND question = ? AND result IS NULL",
            result.model_dump_json(),
            self.learner,
            _key(place),
        )

    def start_again(self, lesson: str) -> None:
        query("DELETE FROM predictions WHERE learner = ? AND lesson = ?", self.learner, lesson)

    def writing(self) -> Writing:
        rows = query("SELECT name, answer FROM writing WHERE learner = ?", self.learner)
        return Writing(*rows[0]) if rows else Writing()

    def write(self, writing: Writing) -> None:
        name, answer = writing.name[:MAX_NAME], writing.answer[:MAX_ANSWER]
        query("REPLACE INTO writing VALUES (?, ?, ?)", self.learner, name, answer)
        _trim("writing")

    def clear(self) -> None:
        for table in MOST_ROWS:
            query(f"DELETE FROM {table} WHERE learner = ?", self.learner)


def _key(place: Place) -> str:
    """Changes when a teacher rewrites the question, so that no guess lands on another answer."""
    return pseudonym(place.step.model_dump_json(include={"question", "answers"}), str(place))


def _trim(table: str) -> None:
    newest = f"SELECT max(rowid) FROM {table}"
    query(f"DELETE FROM {table} WHERE rowid <= ({newest}) - ?", MOST_ROWS[table])
