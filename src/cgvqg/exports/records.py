"""What a spreadsheet's line or a Label Studio task carries along, so that it can become a row again."""

import json
from dataclasses import replace

import msgspec

from cgvqg.results.rows import Question, Result

FIELD = "cgvqg"


def record(row: Result, question: Question | None = None) -> str:
    """The row without its settings, or of that only one question and its objects."""
    row = replace(row, meta=replace(row.meta, settings={}))
    if question:
        objects = [row.objects[index] for index in question.objects]
        question = replace(question, objects=list(range(len(objects))))
        row = replace(row, image=None, categories={}, objects=objects, questions=[question])
    return json.dumps(msgspec.to_builtins(row), separators=(",", ":"))


def read_record(text: str) -> Result:
    """Raises ValueError."""
    try:
        return Result.from_dict(json.loads(text))
    except (ValueError, RecursionError) as error:
        raise ValueError(f"its {FIELD!r} has been changed, and can no longer be read ({error})") from None
