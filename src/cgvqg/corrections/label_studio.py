"""Label Studio's JSON export of the tasks that we wrote."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import count, takewhile
from pathlib import Path
from typing import Any

from cgvqg.corrections.edits import CERTAIN, bare_row, edited
from cgvqg.datasets.text import read_json
from cgvqg.errors import CgvqgError
from cgvqg.exports.records import FIELD, read_record
from cgvqg.results.rows import DetectedObject, Question, Result

OUR_ID = re.compile(r"(object|answer)\d+")  # of a region in our prediction


@dataclass(frozen=True, slots=True)
class Value:
    text: list[str] = field(default_factory=list)
    choices: list[str] = field(default_factory=list)
    rectanglelabels: list[str] = field(default_factory=list)
    x: float = 0  # percentages of the photo's sides
    y: float = 0
    width: float = 0
    height: float = 0


@dataclass(frozen=True, slots=True)
class Region:
    id: str = ""
    from_name: str = ""
    value: Value = Value()
    original_width: int = 0
    original_height: int = 0


@dataclass(frozen=True, slots=True)
class Annotation:
    result: list[Region]
    was_cancelled: bool = False
    parent_prediction: int | None = None
    updated_at: str | None = None


@dataclass(frozen=True, slots=True)
class Task:
    data: dict[str, Any]
    id: int | None = None
    annotations: list[Annotation] = field(default_factory=list)


def read_tasks(path: Path) -> Iterator[Result]:
    tasks = read_json(path, list[Task], "Label Studio's export in the format JSON (JSON-MIN will not do)")
    for number, task in enumerate(tasks, 1):
        try:
            yield _row(task)
        except (ValueError, OverflowError) as error:
            raise CgvqgError(f"{path}, task {task.id or number}: {error}") from None


def _row(task: Task) -> Result:
    """The latest annotation holds. A task that nobody has submitted stays as it was exported."""
    submitted = [annotation for annotation in task.annotations if not annotation.was_cancelled]
    latest = max(reversed(submitted), key=lambda annotation: annotation.updated_at or "", default=None)
    regions = latest.result if latest else []
    row = read_record(str(task.data[FIELD])) if FIELD in task.data else _without_record(task, regions)
    if latest is None:
        return row
    # Label Studio sometimes opens a task empty. What the reviewer never saw, they did not delete.
    prefilled = latest.parent_prediction is not None or any(OUR_ID.fullmatch(region.id) for region in regions)
    objects = {} if prefilled else {f"object{index}": found for index, found in enumerate(row.objects)}
    objects |= {region.id: _object(row, region) for region in regions if region.value.rectanglelabels}
    places = {name: place for place, name in enumerate(objects)}
    values = {region.from_name: region.value for region in regions}
    questions = []
    for slot, question in enumerate(row.questions, 1):
        answer, wording, drop = (
            values.get(f"{name}{slot}", Value()) for name in ("answer", "wording", "drop")
        )
        if drop.choices:
            continue
        if prefilled or answer.text or wording.text:
            text = "".join(wording.text[-1:]).strip() or question.text
            question = edited(question, text, "".join(answer.text[-1:]), confirmed=True)
        kept = [places[name] for index in question.objects if (name := f"object{index}") in places]
        questions.append(replace(question, objects=kept))
    return replace(row, objects=list(objects.values()), questions=questions)


def _without_record(task: Task, regions: list[Region]) -> Result:
    """Tasks exported by 0.1.0 know only the export's copy of the photo."""
    if not task.data.get("question1") or not task.data.get("image"):
        raise ValueError("it does not come from `cgvqg export --to label-studio`")
    texts = takewhile(bool, (task.data.get(f"question{slot}") for slot in count(1)))
    questions: list[Question] = [edited(None, str(text), "") for text in texts]
    size = max(((region.original_width, region.original_height) for region in regions), default=(0, 0))
    return replace(bare_row(str(task.data["image"]).rpartition("?d=")[2], *size), questions=questions)


def _object(row: Result, region: Region) -> DetectedObject:
    value = region.value
    left, right = (round(row.width * at / 100) for at in (value.x, value.x + value.width))
    top, bottom = (round(row.height * at / 100) for at in (value.y, value.y + value.height))
    return DetectedObject(value.rectanglelabels[0], CERTAIN, (left, top, right, bottom))
