"""The one row that describes a photo, in the Python API, in files and over HTTP."""

import json
from dataclasses import dataclass, field
from typing import Any

import msgspec

FORMAT = 1
LEVELS = ("easy", "medium", "hard")


@dataclass(frozen=True, slots=True)
class DetectedObject:
    label: str
    score: float
    box: tuple[int, int, int, int]  # left, top, right, bottom, in pixels of the upright photo


@dataclass(frozen=True, slots=True)
class Answer:
    text: str
    confidence: float


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    category: str
    score: float
    objects: list[int] = field(default_factory=list)  # indexes Result.objects; empty for the whole scene
    answer: Answer | None = None
    aspect: str | None = None  # what it asks of its objects, such as "color"; None for a typed question
    level: str | None = None  # one of LEVELS
    options: list[str] = field(default_factory=list)  # the answer among wrong ones, or empty
    steps: list[str] = field(default_factory=list)  # the facts that a hard question rests on, in order


@dataclass(frozen=True, slots=True)
class Meta:
    format: int
    model: str
    settings: dict[str, Any]


@dataclass(frozen=True, slots=True)
class Result:
    image: str | None
    width: int
    height: int
    meta: Meta
    categories: dict[str, float]
    objects: list[DetectedObject]
    questions: list[Question]
    digest: str | None = None  # SHA-256 of the photo's bytes, in hex; None for pixels given in memory
    reason: str | None = None  # why there are no questions

    def to_dict(self) -> dict[str, Any]:
        row: dict[str, Any] = json.loads(self.to_json())
        return row

    def to_json(self) -> str:
        """One line of ASCII, which also carries a file name that is not valid UTF-8."""
        return json.dumps(msgspec.to_builtins(self))

    @staticmethod
    def from_dict(row: object) -> "Result":
        """Check a parsed row. Raises ValueError, naming the field that is wrong."""
        try:
            result = msgspec.convert(row, Result, strict=False)  # pandas writes 640 as 640.0
        except msgspec.ValidationError as error:
            raise ValueError(str(error)) from None
        return _checked(result)

    @staticmethod
    def from_json(line: bytes | str) -> "Result":
        """`from_dict` of a line, in under half the time."""
        try:
            return _checked(_DECODER.decode(line))
        except (msgspec.DecodeError, UnicodeError):  # it also refuses NaN, and names that are not Unicode
            return Result.from_dict(json.loads(line))


_DECODER = msgspec.json.Decoder(Result, strict=False)


def _checked(result: Result) -> Result:
    if result.meta.format > FORMAT:
        raise ValueError(f"the row has format {result.meta.format}, which needs a newer cgvqg")
    for question in result.questions:
        for index in question.objects:
            if not 0 <= index < len(result.objects):
                raise ValueError(f"the question {question.text!r} points to an object that the row lacks")
    return result
