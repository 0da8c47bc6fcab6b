"""What a system asked about each photo."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from cgvqg.datasets.layouts import file_rows
from cgvqg.datasets.names import category_name
from cgvqg.datasets.rows import IMAGE_COLUMNS, by_column, cell, origin_of, questions_of
from cgvqg.errors import CgvqgError
from cgvqg.results.rows import Result

MAX_QUESTIONS = 200  # about one photo; mBLEU compares each with every other
MAX_QUESTION_CHARACTERS = 10_000


class Asked(NamedTuple):
    text: str
    category: str | None = None  # the one that the system meant it for


@dataclass(frozen=True, slots=True)
class Prediction:
    image: str  # a path, a name or an id
    questions: list[Asked] = field(default_factory=list)
    labels: frozenset[str] | None = None  # of the objects found, if the system looks for any
    told_how_many: bool = False
    model: str | None = None  # these two, if it is a result row
    digest: str | None = None

    @staticmethod
    def of(row: Result) -> "Prediction":
        return _prediction(row.to_dict())

    def first(self, n: int) -> "Prediction":
        return replace(self, questions=self.questions[:n])


def read_predictions(path: Path) -> list[Prediction]:
    """Result rows, or any rows with an image and either its `questions` or one `question`."""
    by_image: dict[str, Prediction] = {}
    for number, row in file_rows(path):
        try:
            row = by_column(row)
            prediction = _prediction(row)
            earlier = by_image.setdefault(prediction.image, prediction)
            if earlier is not prediction:
                if "questions" in row:
                    raise ValueError(f"a second row for {prediction.image}")
                earlier.questions.extend(prediction.questions)
            if len(earlier.questions) > MAX_QUESTIONS:
                raise ValueError(f"more than {MAX_QUESTIONS} questions about one photo")
        except ValueError as error:
            raise CgvqgError(f"{path}, line {number}: {error}") from None
    return list(by_image.values())


def _prediction(row: dict[str, Any]) -> Prediction:
    image = cell(row, *IMAGE_COLUMNS)
    if image is None:
        raise ValueError("the row names no image")
    questions = [
        Asked(text, category_name(cell(entry, "category")))
        for entry in questions_of(row)
        if (text := cell(entry, "question", "text"))
    ]
    if any(len(question.text) > MAX_QUESTION_CHARACTERS for question in questions):
        raise ValueError(f"a question is longer than {MAX_QUESTION_CHARACTERS:,} characters")
    labels = None
    if isinstance(objects := row.get("objects"), list):
        labels = frozenset(str(found.get("label") if isinstance(found, dict) else found) for found in objects)
    told_how_many = False
    match row:
        case {"meta": {"settings": {"n": int()}}}:
            told_how_many = True
    return Prediction(image, questions, labels, told_how_many, *origin_of(row))
