"""What a spreadsheet's line or a Label Studio task carries along, so that it can become a row again."""

import json
from collections.abc import Iterator
from typing import Any

import msgspec

from cgvqg.results.rows import Result

FIELD = "cgvqg"
_ENCODER = json.JSONEncoder(separators=(",", ":"))


def record(row: Result) -> str:
    return _ENCODER.encode(_without_settings(row))


def question_records(row: Result) -> Iterator[str]:
    """For each question, the row with only that question and its objects."""
    fields: dict[str, Any] = _without_settings(row) | {"image": None, "categories": {}}
    for question in fields["questions"]:
        objects = [fields["objects"][index] for index in question["objects"]]
        question["objects"] = list(range(len(objects)))
        yield _ENCODER.encode(fields | {"objects": objects, "questions": [question]})


def _without_settings(row: Result) -> dict[str, Any]:
    fields: dict[str, Any] = msgspec.to_builtins(row)
    fields["meta"]["settings"] = {}
    return fields


def read_record(text: str) -> Result:
    """Raises ValueError."""
    try:
        return Result.from_json(text)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"its {FIELD!r} has been changed, and can no longer be read ({error})") from None
