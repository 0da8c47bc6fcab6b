"""What the user asks for, checked."""

import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from cgvqg.errors import UsageError
from cgvqg.questions.english.nouns import coco_label
from cgvqg.results.rows import DetectedObject
from cgvqg.spelling import plain_name

MAX_QUESTIONS = 100
THRESHOLD = 0.5
QUESTIONS_ABOUT_ONE = 5


@dataclass(frozen=True)
class Request:
    n: int | None
    categories: list[str] | None
    threshold: float | None
    about: str | int | None

    def settings(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not None}

    def selected(self, scores: Mapping[str, float]) -> list[str]:
        """The categories to ask in. The default threshold holds only where nothing else says what to ask."""
        unguided = self.n is None and self.categories is None and self.about is None
        least = self.threshold if self.threshold is not None else THRESHOLD if unguided else -1
        return [name for name in self.categories or scores if scores[name] > least]

    def wanted(self, selected: Sequence[str]) -> int:
        is_open_ended = self.about is not None and self.categories is None
        return self.n or (min(len(selected), QUESTIONS_ABOUT_ONE) if is_open_ended else len(selected))

    def subjects(self, objects: Sequence[DetectedObject]) -> list[int] | None:
        """The objects that `about` means."""
        if self.about is None:
            return None
        if isinstance(self.about, str):
            return [index for index, each in enumerate(objects) if coco_label(each.label) == self.about]
        if self.about >= len(objects):
            raise UsageError(
                f"there is no object {self.about}: the photo has {len(objects)}, numbered from 0"
            )
        return [self.about]


def checked_request(
    known: Sequence[str], n: object, categories: Sequence[str] | None, threshold: object, about: object
) -> Request:
    if threshold is not None and not (isinstance(threshold, Real) and 0 <= float(threshold) <= 1):
        raise UsageError(f"the threshold must be from 0 to 1, not {threshold!r}")
    count = None if n is None else _whole_number(n, "n", 1)
    if count and count > MAX_QUESTIONS:
        raise UsageError(f"n is {count}; the limit is {MAX_QUESTIONS} questions a photo")
    subject: str | int | None = None
    if isinstance(about, str) and about.strip():
        subject = coco_label(about)
    elif about is not None:
        subject = _whole_number(about, "about, unless it is a label,", 0)
    least = None if threshold is None else float(threshold)
    return Request(count, _categories(known, categories), least, subject)


def label_or_index(about: str | None) -> str | int | None:
    """`about` as typed on a command line or in a form, where a number is text too."""
    return int(about) if about and about.strip().isdecimal() else about


def _whole_number(value: object, name: str, least: int) -> int:
    if not isinstance(value, Integral) or isinstance(value, bool) or operator.index(value) < least:
        raise UsageError(f"{name} must be a whole number from {least} up, not {value!r}")
    return operator.index(value)


def _categories(known: Sequence[str], named: Sequence[str] | None) -> list[str] | None:
    """In the model's order and spelling, so that the same request always has the same settings."""
    names = [named] if isinstance(named, str) else list(named or [])
    wanted = {plain_name(str(name)): name for name in names}
    for plain, name in wanted.items():
        if plain not in map(plain_name, known):
            raise UsageError(f"unknown category {name!r}; choose from {', '.join(known)}")
    return [name for name in known if plain_name(name) in wanted] or None
