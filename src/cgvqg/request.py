"""What the user asks for, checked."""

import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

from cgvqg.errors import UsageError
from cgvqg.results.rows import LEVELS
from cgvqg.scene.lettering import TEXT_CATEGORY
from cgvqg.scene.own_names import own_name
from cgvqg.scene.vocabulary import bundled_vocabulary
from cgvqg.spelling import plain_name

if TYPE_CHECKING:
    from cgvqg.answers import Answerer
    from cgvqg.scene.things import Scene, Thing

MAX_QUESTIONS = 100
THRESHOLD = 0.5
USUAL_QUESTIONS = 5  # about one thing, or of one level


@dataclass(frozen=True)
class Request:
    n: int | None
    categories: list[str] | None
    threshold: float | None
    about: str | int | None
    level: str | None
    answers: bool
    answerer: str | None

    def settings(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not None and value is not True}

    @property
    def is_narrowed(self) -> bool:
        return any(each is not None for each in (self.categories, self.about, self.level))

    @property
    def is_left_to_us(self) -> bool:
        return self.n is None and self.threshold is None and not self.is_narrowed

    @property
    def is_one_each(self) -> bool:
        """Whether each category is to have one question. Otherwise there is a number of them to fill."""
        return self.n is None and (self.categories is not None or not self.is_narrowed)

    def selected(self, scores: Mapping[str, float]) -> list[str]:
        """The categories to ask in. The default threshold holds only where nothing else says what to ask."""
        least = self.threshold if self.threshold is not None else THRESHOLD if self.is_left_to_us else -1
        return [name for name in self.categories or scores if scores[name] > least]

    def wanted(self, selected: Sequence[str]) -> int:
        return self.n or (len(selected) if self.is_one_each else USUAL_QUESTIONS)

    def checked_index(self, objects: int) -> int:
        if not isinstance(self.about, int) or self.about >= objects:
            raise UsageError(f"there is no object {self.about}: the photo has {objects}, numbered from 0")
        return self.about

    def subjects(self, scene: "Scene") -> "list[Thing] | None":
        """The things that `about` means."""
        if not isinstance(self.about, str):
            return None if self.about is None else [scene.things[self.about]]
        name = scene.namer.vocabulary.find(self.about)
        return [
            thing
            for thing in scene.things
            if (name and thing.name.is_a(name.word))
            or plain_name(self.about) in map(plain_name, (thing.label, thing.name.word, thing.name.plural))
        ]


def checked_request(
    known: Sequence[str],
    n: object,
    categories: Sequence[str] | None = None,
    threshold: object = None,
    about: object = None,
    level: object = None,
    answers: bool = True,
    answerer: "Answerer | None" = None,
) -> Request:
    named_level = None if level is None else plain_name(str(level))
    if named_level not in (None, *LEVELS):
        raise UsageError(f"unknown level {level!r}; choose from {', '.join(LEVELS)}")
    if answerer and not answers:
        raise UsageError("an answerer cannot be used where answers are turned off")
    if threshold is not None and not (isinstance(threshold, Real) and 0 <= float(threshold) <= 1):
        raise UsageError(f"the threshold must be from 0 to 1, not {threshold!r}")
    count = None if n is None else _whole_number(n, "n", 1)
    if count and count > MAX_QUESTIONS:
        raise UsageError(f"n is {count}; the limit is {MAX_QUESTIONS} questions a photo")
    subject: str | int | None = None
    if isinstance(about, str) and about.strip():
        name = bundled_vocabulary().find(about) or own_name(about, bundled_vocabulary())
        subject = name.everyday.label if name in bundled_vocabulary().index else " ".join(about.split())
    elif about is not None:
        subject = _whole_number(about, "about, unless it is a label,", 0)
    least = None if threshold is None else float(threshold)
    named = _categories(known, categories)
    return Request(
        count, named, least, subject, named_level, bool(answers), answerer.name if answerer else None
    )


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
            if plain == TEXT_CATEGORY:
                raise UsageError(f"the category {plain} needs cgvqg ask --read, or load(read=True)")
            raise UsageError(f"unknown category {name!r}; choose from {', '.join(known)}")
    return [name for name in known if plain_name(name) in wanted] or None
