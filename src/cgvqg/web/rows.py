"""Rows as their file has them, with the fields that cgvqg does not know."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, Any

import msgspec

from cgvqg.errors import UsageError
from cgvqg.results.rows import Result
from cgvqg.web.limits import MAX_EXPORT_PHOTOS, MB

REVIEW = "cgvqg_review"  # the field in which the page keeps its marks and the dropped questions
MAX_ROW_MB = 16


@dataclass(frozen=True, slots=True)
class Row:
    fields: dict[str, Any]
    result: Result

    @staticmethod
    def of(fields: Any) -> "Row":
        """Raises ValueError."""
        return Row(fields, Result.from_dict(fields))

    @staticmethod
    def parse(line: bytes) -> "Row":
        """Raises ValueError."""
        if len(line) > MAX_ROW_MB * MB:
            raise ValueError(f"it is longer than {MAX_ROW_MB} MB")
        try:
            try:
                return Row.of(msgspec.json.decode(line))
            except msgspec.DecodeError:  # it is the faster, but refuses NaN and names that are not Unicode
                return Row.of(json.loads(line.decode("utf-8-sig")))
        except RecursionError:
            raise ValueError("it is nested too deeply") from None

    @property
    def review(self) -> dict[str, Any]:
        review = self.fields.get(REVIEW)
        return review if isinstance(review, dict) else {}

    def replace(self, **fields: Any) -> "Row":
        return Row.of(self.fields | fields)

    def published(self) -> "Row":
        """Without what serves only further editing, such as the dropped questions."""
        questions = [_without(question, REVIEW) for question in self.fields["questions"]]
        marks = _without(self.review, "dropped")
        return Row.of(
            _without(self.fields, REVIEW) | {"questions": questions} | ({REVIEW: marks} if marks else {})
        )

    def to_line(self) -> bytes:
        return json.dumps(self.fields).encode()


def _without(fields: dict[str, Any], name: str) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if key != name}


def lines(file: IO[bytes]) -> Iterator[bytes]:
    """A line over the limit comes in pieces, the first of which `Row.parse` refuses."""
    return iter(lambda: file.readline(MAX_ROW_MB * MB + 1), b"")


def not_a_row(name: object, number: int, error: ValueError) -> UsageError:
    cause = str(error)
    if isinstance(error, UnicodeDecodeError):
        cause = "the page needs plain UTF-8, neither compressed nor in another encoding"
    elif isinstance(error, json.JSONDecodeError):
        cause = f"not JSON ({error.msg}), where JSON Lines has one whole row on each line"
    return UsageError(f"{name}, line {number}: not a cgvqg row: {cause}")


def read_upload(file: IO[bytes], name: str) -> list[Row]:
    rows: list[Row] = []
    for number, line in enumerate(lines(file), 1):
        if is_blank(line):
            continue
        if len(rows) == MAX_EXPORT_PHOTOS:
            raise UsageError(
                f"{name} has more than {MAX_EXPORT_PHOTOS} rows; give it to `cgvqg serve` or `cgvqg export`"
            )
        try:
            rows.append(Row.parse(line))
        except ValueError as error:
            raise not_a_row(name, number, error) from None
    if not rows:
        raise UsageError(f"there are no rows in {name}")
    return rows


def is_blank(line: bytes) -> bool:
    return not line.removeprefix(b"\xef\xbb\xbf").strip()
