"""Read rows that hold a question, or a photo with its questions: ours, result rows and users' tables."""

import math
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import msgspec

from cgvqg.datasets.dataset import Collector
from cgvqg.datasets.examples import AnnotatedObject
from cgvqg.datasets.finder import NoPhoto
from cgvqg.datasets.names import tidy
from cgvqg.errors import CgvqgError
from cgvqg.spelling import plain_name

IMAGE_COLUMNS = ("file_name", "filename", "image", "image_id")  # a name is a surer guide than an id


def by_column(row: Mapping[str, Any]) -> dict[str, Any]:
    return {plain_name(heading): value for heading, value in row.items()}


def cell(row: Mapping[str, Any], *columns: str) -> str | None:
    """The first of these columns that is filled, as text."""
    for column in columns:
        value = row.get(column)
        if isinstance(value, dict) and "text" in value:  # a result row's answer
            value = value["text"]
        if isinstance(value, list | dict):
            raise ValueError(f"{column!r} must be text or a number")
        if isinstance(value, bool):
            value = "yes" if value else "no"
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        if value is not None and (text := str(value).strip()):
            return text
    return None


def questions_of(row: dict[str, Any]) -> list[dict[str, Any]]:
    """A row is one question, or lists several, as text or as rows of their own."""
    if "questions" not in row:
        if "question" not in row:
            raise ValueError("it has no 'question' or 'questions'")
        return [row]
    listed = row["questions"] or []
    if not isinstance(listed, list):
        raise ValueError("'questions' must be a list")
    return [by_column(entry) if isinstance(entry, dict) else {"question": entry} for entry in listed]


def origin_of(row: dict[str, Any]) -> tuple[str | None, str | None]:
    """The model and the photo's digest, if this is a result row."""
    match row:
        case {"meta": {"format": _, "model": str(model)}}:
            return model, cell(row, "digest")
    return None, None


def read_rows(path: Path, rows: Iterable[tuple[int, dict[str, Any]]], collector: Collector) -> None:
    for number, row in rows:
        try:
            _read_row(by_column(row), f"line {number}", collector)
        except ValueError as error:
            raise CgvqgError(f"{path}, line {number}: {error}") from None


def _read_row(row: dict[str, Any], where: str, collector: Collector) -> None:
    questions = questions_of(row)
    if not any(column in row for column in IMAGE_COLUMNS):
        raise ValueError("it has no 'image', 'image_id' or 'file_name'")
    objects = _objects(row)
    name = cell(row, *IMAGE_COLUMNS)
    key = name
    if "questions" in row and "file_name" in row:  # ours, where a null says that there is no photo
        name, key = cell(row, "file_name"), cell(row, "image_id") or name
    if key is None and not objects:
        for _ in questions:
            collector.skip("the row names no image", where)
        return
    key = key or where
    model, digest = origin_of(row)
    if model:
        collector.mark_generated()
    if not collector.add_image(key, name, objects, digest):
        for _ in questions:
            collector.skip(NoPhoto.CHANGED.value, key)
        return
    for entry in questions:
        collector.add_question(
            key, cell(entry, "question", "text"), cell(entry, "answer"), cell(entry, "category")
        )


def _objects(row: dict[str, Any]) -> list[AnnotatedObject]:
    if "questions" not in row:  # a table's other columns are its own business
        return []
    try:
        objects = msgspec.convert(row.get("objects") or [], list[AnnotatedObject], strict=False)
    except msgspec.ValidationError as error:
        raise ValueError(f"in 'objects': {error}") from None
    if not all(tidy(found.label) and math.isfinite(sum(found.box)) for found in objects):
        raise ValueError("each of 'objects' needs a label and a box of four numbers")
    # Result rows count in pixels. A box of fractions may overshoot the edge a little.
    in_pixels = "meta" in row or any(abs(side) >= 2 for found in objects for side in found.box)
    width, height = (row.get("width"), row.get("height")) if in_pixels else (1, 1)
    if not (isinstance(width, int | float) and isinstance(height, int | float) and width > 0 and height > 0):
        raise ValueError("boxes must be fractions of the photo, or pixels beside a 'width' and a 'height'")
    return [
        AnnotatedObject(
            sys.intern(tidy(found.label)), (left / width, top / height, right / width, bottom / height)
        )
        for found in objects
        for left, top, right, bottom in [found.box]
    ]
