"""Our CSV, after a spreadsheet has edited, sorted and saved it."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from cgvqg.corrections.edits import bare_row, edited
from cgvqg.datasets.rows import IMAGE_COLUMNS
from cgvqg.datasets.tables import table_rows
from cgvqg.errors import CgvqgError
from cgvqg.exports.records import FIELD, read_record
from cgvqg.exports.text import from_cell
from cgvqg.exports.writers.spreadsheet import OPTION_SEPARATOR, options_text
from cgvqg.results.rows import LEVELS, Answer, Question, Result
from cgvqg.spelling import plain_name


def read_table(path: Path) -> Iterator[Result]:
    """One row a photo, in the order of their first lines."""
    photos: dict[str, dict[str | None, Result]] = {}  # by name and digest, since two uploads may share a name
    for number, line in table_rows(path):
        cells = {column: from_cell(cell) for column, cell in line.items()}
        if not (cells["question"] or cells.get(FIELD)):
            continue  # a note or a total
        image = next((cells[column] for column in IMAGE_COLUMNS if cells.get(column)), "")
        try:
            record = read_record(cells[FIELD]) if cells.get(FIELD) else None
            if not image and record is None:
                raise ValueError("it names no photo")
            question = _question(cells, record.questions[0] if record and record.questions else None)
        except ValueError as error:
            raise CgvqgError(f"{path}, line {number}: {error}") from None
        row = _row_of(photos.setdefault(image, {}), image, record)
        objects = [record.objects[index] for index in question.objects] if record else []
        row.objects.extend(found for found in dict.fromkeys(objects) if found not in row.objects)
        if question.text:
            row.questions.append(replace(question, objects=[row.objects.index(found) for found in objects]))
    return (row for rows in photos.values() for row in rows.values())


def _row_of(rows: dict[str | None, Result], image: str, record: Result | None) -> Result:
    """A line that was added has no record, and joins the other lines about its photo."""
    if record is None:
        return next(iter(rows.values())) if rows else rows.setdefault("", bare_row(image))
    if record.digest not in rows:
        added = rows.pop("").questions if "" in rows else []
        rows[record.digest] = replace(record, image=image or None, objects=[], questions=added)
    return rows[record.digest]


def _question(cells: dict[str, str], original: Question | None) -> Question:
    """A cell that says what the record says has not been edited."""
    kept_answer = original.answer.text if original and original.answer else ""
    question = edited(original, cells["question"], cells.get("answer", kept_answer))
    if original is None and question.answer and cells.get("confidence"):
        question = replace(question, answer=Answer(question.answer.text, _confidence(cells["confidence"])))
    category = cells.get("category")
    if category and not (original and category == original.category):
        question = replace(question, category=plain_name(category))
    if "level" in cells:
        level = plain_name(cells["level"]) or None
        if level not in (*LEVELS, None):
            raise ValueError(f"the level is {cells['level']!r}, and not one of {', '.join(LEVELS)}")
        question = replace(question, level=level)
    options = cells.get("options")
    if options is not None and not (original and options == options_text(original)):
        question = replace(
            question, options=[o.strip() for o in options.split(OPTION_SEPARATOR) if o.strip()]
        )
    return question


def _confidence(cell: str) -> float:
    try:
        number = float(cell.removesuffix("%").replace(",", ".")) / (100 if cell.endswith("%") else 1)
    except ValueError:
        number = -1
    if not 0 <= number <= 1:
        raise ValueError(f"the confidence is {cell!r}, and not a number from 0 to 1")
    return number
