"""What an export wrote, and what it left out and why."""

import csv
import sqlite3
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from cgvqg.exports.selection import UNANSWERED
from cgvqg.exports.text import as_cell, writable
from cgvqg.files import printable
from cgvqg.results.rows import Question, Result
from cgvqg.spelling import counted

MISSING, CHANGED = "not found", "changed since it was asked about"
REASONS_SHOWN = 12


@dataclass(slots=True)
class Reason:
    example: str
    count: int = 0


@dataclass(slots=True)
class Summary:
    paths: list[Path] = field(default_factory=list)
    photos: int = 0
    questions: int = 0
    parts: dict[str, int] = field(default_factory=dict)  # photos in each split
    photos_left_out: dict[str, Reason] = field(default_factory=dict)
    questions_left_out: dict[str, Reason] = field(default_factory=dict)
    left_out_list: Path | None = None
    notes: list[str] = field(default_factory=list)

    @property
    def unanswered(self) -> int:
        """Questions left out for having no answer."""
        return self.questions_left_out.get(UNANSWERED, Reason("")).count

    @property
    def missing(self) -> int:
        """Rows left out because their photo was not found."""
        return self.photos_left_out.get(MISSING, Reason("")).count

    def left_out_lines(self) -> list[str]:
        lines = []
        for noun, reasons in (("question", self.questions_left_out), ("photo", self.photos_left_out)):
            counts = Counter({name: reason.count for name, reason in reasons.items()})
            for name, count in counts.most_common(REASONS_SHOWN):
                example = f"{'such as ' * (count > 1)}{reasons[name].example}"
                lines.append(printable(f"Left out {counted(count, noun)}: {name} ({example})."))
        return lines

    def __str__(self) -> str:
        written = f"{counted(self.questions, 'question')} about {counted(self.photos, 'photo')}"
        lines = [f"Wrote {written} to {', '.join(map(str, self.paths))}."]
        if self.parts:
            lines.append(f"Photos: {', '.join(f'{size} in {name}' for name, size in self.parts.items())}.")
        lines += [*map(printable, self.notes), *self.left_out_lines()]
        if self.left_out_list:
            lines.append(f"{self.left_out_list} lists all that was left out.")
        return "\n".join(lines)


class LeftOut:
    """Counts in the summary, and keeps the whole list on disk."""

    def __init__(self, database: sqlite3.Connection, summary: Summary) -> None:
        self._database, self._summary = database, summary
        database.execute("CREATE TABLE left_out (image TEXT, question TEXT, reason TEXT)")

    def __bool__(self) -> bool:
        return bool(self._summary.photos_left_out or self._summary.questions_left_out)

    def photo(self, row: Result, reason: str) -> None:
        self._add(self._summary.photos_left_out, row, None, reason)

    def sift(self, row: Result, reasons: list[str | None]) -> list[Question]:
        """Leave out each question that has a reason, and the photo if all have. Returns the rest."""
        kept = []
        for question, reason in zip(row.questions, reasons, strict=True):
            if reason:
                self._add(self._summary.questions_left_out, row, question, reason)
            else:
                kept.append(question)
        if not kept:
            why = f"no questions: {row.reason.rstrip('.')}" if row.reason else "no questions"
            self.photo(row, "all its questions were left out" if row.questions else why)
        return kept

    def write(self, target: Path) -> None:
        with target.open("w", encoding="utf-8-sig", newline="") as file:
            table = csv.writer(file)
            # Not "question": this list must never be read back as if it were a set of questions.
            table.writerow(("image", "question left out", "reason"))
            table.writerows(map(as_cell, line) for line in self._database.execute("SELECT * FROM left_out"))

    def _add(self, reasons: dict[str, Reason], row: Result, question: Question | None, reason: str) -> None:
        image, text = row.image or "", question.text if question else ""
        if reason not in reasons:
            name = Path(image).name or "a row with no image"
            reasons[reason] = Reason(f'"{text[:80]}" of {name}' if question else name)
        reasons[reason].count += 1
        values = (writable(image), text, writable(reason))
        self._database.execute("INSERT INTO left_out VALUES (?, ?, ?)", values)
