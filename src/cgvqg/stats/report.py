"""Count what a set holds, in one pass over its rows."""

import sqlite3
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from cgvqg.database import temporary_database
from cgvqg.files import printable
from cgvqg.results.rows import LEVELS, Result
from cgvqg.stats.guesser import Guesser, plain

LISTED = 20  # entries in a list that has no natural end
BINS = [f"{tenth / 10:.1f}-{(tenth + 1) / 10:.1f}" for tenth in range(10)]
NO_LEVEL = "none"


@dataclass(frozen=True, slots=True)
class GuessableQuestion:
    question: str
    answer: str
    right: int
    asked: int


@dataclass(frozen=True, slots=True)
class RepeatedPhoto:
    image: str  # the first of its names
    rows: int


@dataclass(slots=True)
class Report:
    photos: int = 0  # rows
    photos_with_questions: int = 0
    photos_without_questions: int = 0
    reasons: dict[str, int] = field(default_factory=dict)  # for having no questions
    questions: int = 0
    answered: int = 0
    categories: dict[str, int] = field(default_factory=dict)
    levels: dict[str, int] = field(default_factory=dict)
    distinct_things: int = 0
    things: dict[str, int] = field(default_factory=dict)  # photos that show each
    answers: dict[str, int] = field(default_factory=dict)
    confidences: dict[str, int] = field(default_factory=dict)
    distinct_questions: int = 0
    repeated_questions: dict[str, int] = field(default_factory=dict)
    repeats_within_a_photo: int = 0
    repeated_rows: int = 0  # about a photo that an earlier row is about
    repeated_photos: list[RepeatedPhoto] = field(default_factory=list)
    # Percentages of the answers, and None without any.
    yes_no: float | None = None
    guessable: float | None = None
    guessable_at_best: float | None = None
    most_guessable: list[GuessableQuestion] = field(default_factory=list)


def describe(rows: Iterable[Result]) -> Report:
    with temporary_database() as database:
        tally = _Tally(database)
        for row in rows:
            tally.add(row)
        return tally.report()


class _Tally:
    """What has few values is counted in memory, and what can differ in every row goes to the database."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        database.executescript("CREATE TABLE photos (content, name); CREATE TABLE wordings (wording)")
        self._guesser = Guesser(database)
        self._report = Report(confidences=dict.fromkeys(BINS, 0))
        self._reasons: Counter[str] = Counter()
        self._categories: Counter[str] = Counter()
        self._levels: Counter[str] = Counter()
        self._things: Counter[str] = Counter()
        self._yes_no = 0

    def add(self, row: Result) -> None:
        report = self._report
        report.photos += 1
        if not row.questions:
            self._reasons[row.reason or "no reason recorded"] += 1
        if content := row.digest or row.image:
            self._database.execute("INSERT INTO photos VALUES (?, ?)", (ascii(content), printable(row.image)))
        for label in {found.label for found in row.objects}:
            self._things[label] += 1
        wordings = [(plain(question.text),) for question in row.questions]
        self._database.executemany("INSERT INTO wordings VALUES (?)", wordings)
        report.repeats_within_a_photo += len(wordings) - len(set(wordings))
        self._guesser.add(row.questions)
        for question in row.questions:
            self._categories[question.category] += 1
            self._levels[question.level or NO_LEVEL] += 1
            if answer := question.answer:
                self._yes_no += plain(answer.text) in ("yes", "no")
                tenth = int(min(answer.confidence * 10, 9)) if answer.confidence > 0 else 0
                report.confidences[BINS[tenth]] += 1

    def report(self) -> Report:
        report = self._report
        report.photos_without_questions = self._reasons.total()
        report.photos_with_questions = report.photos - report.photos_without_questions
        report.reasons = _commonest(self._reasons, LISTED)
        report.questions, report.answered = self._categories.total(), self._guesser.pairs
        report.categories = _commonest(self._categories)
        report.levels = {
            level: self._levels[level] for level in (*LEVELS, *self._levels) if self._levels[level]
        }
        report.distinct_things, report.things = len(self._things), _commonest(self._things, LISTED)
        report.answers = self._guesser.commonest_answers(LISTED)
        self._add_repeats()
        if report.answered:
            report.yes_no, report.guessable, report.guessable_at_best = (
                round(100 * count / report.answered, 1) for count in (self._yes_no, *self._guesser.score())
            )
            report.most_guessable = [
                GuessableQuestion(*each) for each in self._guesser.most_guessable(LISTED)
            ]
        return report

    def _add_repeats(self) -> None:
        report, run = self._report, self._database.execute
        run("CREATE TABLE asked AS SELECT wording, count(*) AS times FROM wordings GROUP BY wording")
        run(
            "CREATE TABLE copies AS SELECT min(name), count(*) AS times FROM photos "
            "GROUP BY content HAVING times > 1"
        )
        (report.distinct_questions,) = run("SELECT count(*) FROM asked").fetchone()
        report.repeated_rows = int(run("SELECT total(times - 1) FROM copies").fetchone()[0])
        most = f"WHERE times > 1 ORDER BY times DESC, 1 LIMIT {LISTED}"
        report.repeated_questions = dict(run(f"SELECT * FROM asked {most}"))
        report.repeated_photos = [RepeatedPhoto(*each) for each in run(f"SELECT * FROM copies {most}")]


def _commonest(counts: Counter[str], limit: int | None = None) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda entry: (-entry[1], entry[0]))[:limit])
