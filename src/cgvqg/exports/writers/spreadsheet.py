"""CSV, one line a question, that a spreadsheet opens with its accents and without running anything."""

import csv
from functools import partial
from pathlib import Path

from cgvqg.exports.records import FIELD, question_records
from cgvqg.exports.spool import Part
from cgvqg.exports.text import as_cell
from cgvqg.results.rows import Question, Result

COLUMNS = (
    "image",
    "question",
    "answer",
    "category",
    "score",
    "confidence",
    "objects",
    "level",
    "options",
    FIELD,
)
OPTION_SEPARATOR = "|"


def write(part: Part, target: Path) -> None:
    # Excel takes a file for UTF-8 only if it starts with a byte order mark.
    with target.open("w", encoding="utf-8-sig", newline="") as file:
        table = csv.writer(file)
        table.writerow(COLUMNS)
        for item in part:
            table.writerows(map(partial(_line, item.row), item.row.questions, question_records(item.row)))


def options_text(question: Question) -> str:
    return f" {OPTION_SEPARATOR} ".join(question.options)


def _line(row: Result, question: Question, record: str) -> list[object]:
    answer = question.answer
    labels = ", ".join(row.objects[index].label for index in question.objects)
    return [
        *map(as_cell, (row.image or "", question.text, answer.text if answer else "", question.category)),
        question.score,
        answer and answer.confidence,
        *map(as_cell, (labels, question.level or "", options_text(question), record)),
    ]
