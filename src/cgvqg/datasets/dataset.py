"""Gather questions by photo, and keep count of what was left out."""

import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from cgvqg.datasets.examples import AnnotatedObject, Example, HumanQuestion
from cgvqg.datasets.finder import NameMatcher, NoPhoto
from cgvqg.datasets.names import category_name, tidy
from cgvqg.files import printable
from cgvqg.spelling import counted, plain_name

MAX_QUESTION_CHARACTERS = 1000


@dataclass
class Report:
    source: Path
    images: int = 0
    with_photo: int = 0
    with_objects: int = 0
    questions: int = 0
    answered: int = 0
    skipped: Counter[str] = field(default_factory=Counter)  # questions, by reason
    first_skipped: dict[str, str] = field(default_factory=dict)  # where each reason first came up
    generated: bool = False  # whether the questions say that they are cgvqg's output
    lost_photos: list[str] = field(default_factory=list)  # named, not found, and kept for their objects

    def skip(self, reason: str, where: str, questions: int = 1) -> None:
        self.skipped[reason] += questions
        self.first_skipped.setdefault(reason, where)

    def __str__(self) -> str:
        lines = [
            f"{self.source}: read {counted(self.questions, 'question')} ({self.answered:,} with an answer) "
            f"about {counted(self.images, 'image')} "
            f"({self.with_photo:,} with a photo, {self.with_objects:,} with objects)"
        ]
        for reason, count in self.skipped.items():
            lines.append(f"  skipped {count:,}: {reason} (first: {self.first_skipped[reason]})")
        if self.lost_photos:
            lines.append(
                f"  {counted(len(self.lost_photos), 'photo')} not found, so only the objects are known "
                f"(first: {self.lost_photos[0]}); --images names the photos' folder"
            )
        return "\n".join(map(printable, lines))


@dataclass(frozen=True)
class Dataset:
    examples: list[Example]
    report: Report

    def __iter__(self) -> Iterator[Example]:
        return iter(self.examples)

    def __len__(self) -> int:
        return len(self.examples)


@dataclass(slots=True)
class _Image:
    key: str
    name: str | None
    photo: Path | NoPhoto | None
    objects: list[AnnotatedObject] | None = None
    questions: list[HumanQuestion] = field(default_factory=list)


class Collector:
    """What every reader fills. The rows of one photo may come in any order, under any of its names."""

    def __init__(self, source: Path, matcher: NameMatcher) -> None:
        self._matcher = matcher
        self._report = Report(source)
        self._by_key: dict[str, _Image] = {}
        self._by_photo: dict[Path, _Image] = {}
        self._categories: dict[str, str | None] = {}

    def add_image(
        self,
        key: str,
        name: str | None,
        objects: list[AnnotatedObject] | None = None,
        digest: str | None = None,
    ) -> bool:
        """Returns False, and adds nothing, if another photo has taken the place of the one with `digest`."""
        photo = self._matcher.find(name, digest) if name and (digest or key not in self._by_key) else None
        if photo is NoPhoto.CHANGED:
            return False
        if key not in self._by_key:
            image = _Image(key, name, photo)
            if isinstance(image.photo, Path):
                image = self._by_photo.setdefault(image.photo, image)
            self._by_key[key] = image
        elif key != name and name and (first := self._by_key[key].name) not in (None, name):
            raise ValueError(f"the image_id {key} is given to both {first} and {name}")
        if objects:
            self._by_key[key].objects = objects
        return True

    def mark_generated(self) -> None:
        self._report.generated = True

    def add_question(self, key: str, text: str | None, answer: str | None, category: str | None) -> None:
        text, answer, category = tidy(text), tidy(answer), tidy(category)
        if not text:
            self.skip("the question is empty", key)
        elif len(text) > MAX_QUESTION_CHARACTERS:
            self.skip(f"the question is longer than {MAX_QUESTION_CHARACTERS:,} characters", key)
        elif category.lower() == "absurd":
            self.skip("the category is absurd", key)
        else:
            question = HumanQuestion(text, sys.intern(answer) or None, self._category(category))
            self._by_key[key].questions.append(question)

    def skip(self, reason: str, where: str) -> None:
        self._report.skip(reason, where)

    def dataset(self, need_photos: bool) -> Dataset:
        report, examples = self._report, []
        for key, image in self._by_key.items():
            if key != image.key or not image.questions:
                continue
            photo = image.photo if isinstance(image.photo, Path) else None
            if photo is None and need_photos:
                if image.objects is None:
                    reason = image.photo.value if isinstance(image.photo, NoPhoto) else "no photo or objects"
                    report.skip(reason, image.name or key, len(image.questions))
                    continue
                if image.name:
                    report.lost_photos.append(image.name)
            examples.append(Example(key, photo, image.objects, image.questions))
            report.images += 1
            report.with_photo += photo is not None
            report.with_objects += image.objects is not None
            report.questions += len(image.questions)
            report.answered += sum(question.answer is not None for question in image.questions)
        return Dataset(examples, report)

    def _category(self, name: str) -> str | None:
        """Spellings of one name, such as "Weld defect" and "weld_defect", become the one that came first."""
        return self._categories.setdefault(plain_name(name), category_name(name))
