"""Prepare a data set's questions: clean them, sort them into categories and aspects, and choose the words."""

import sys
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from cgvqg.datasets.examples import Example, HumanQuestion
from cgvqg.questions.config import OWN, SPECIAL_WORDS, UNKNOWN_LABEL, Vocabulary
from cgvqg.questions.slots import FORMS, SLOTS, Form
from cgvqg.scene.aspects import bundled_aspects
from cgvqg.scene.vocabulary import bundled_vocabulary
from cgvqg.spelling import plain_name
from cgvqg.text.categories import CATEGORIES
from cgvqg.text.cleaning import clean, is_acceptable
from cgvqg.text.labelling.categorize import categorize
from cgvqg.training.wordings import mentions, sorted_into_aspect, with_a_slot, wordings
from cgvqg.vision.labels import LABELS
from cgvqg.vision.regions import WHOLE_PHOTO

MAX_WORDS = 24
MAX_CATEGORIES = 64
OTHER = "other"


@dataclass(frozen=True, slots=True)
class Lesson:
    """A question as the model learns it."""

    words: tuple[str, ...]  # none, if it teaches only which categories and things are asked about
    category: str
    aspect: str = OWN
    form: int = 0
    subject: str = UNKNOWN_LABEL
    other: str = UNKNOWN_LABEL
    named: tuple[str, ...] = ()  # the labels of the things that it names
    is_silence: bool = False  # it teaches the generator to write nothing


class TextPreparer:
    def __init__(self, keep_other: bool, known_categories: Iterable[str]) -> None:
        self.skipped: Counter[str] = Counter()
        self._fallback = OTHER if keep_other else None
        self._spellings = {plain_name(name): name for name in known_categories}
        self._cleaned = cache(_cleaned)  # data sets repeat their questions a great deal
        self._categorize = cache(categorize)

    def lessons(self, example: Example) -> list[Lesson]:
        return [lesson for question in example.questions if (lesson := self._lesson(question))]

    def _lesson(self, question: HumanQuestion) -> Lesson | None:
        words = self._cleaned(question.text)
        if not words:
            reason = "ungrammatical, crude, or a guess about a person"
        elif len(words) > MAX_WORDS:
            reason = f"longer than {MAX_WORDS} words"
        elif (
            category := question.category
            or self._categorize(question.text, question.answer)
            or self._fallback
        ):
            return Lesson(
                words, self._spellings.get(plain_name(category), category)
            )  # as the model spells it
        else:
            reason = "in none of the categories (give them one, or use --init default, to keep them)"
        self.skipped[reason] += 1
        return None


def _cleaned(text: str) -> tuple[str, ...] | None:
    words = clean(text)
    return tuple(map(sys.intern, words)) if words and is_acceptable(words) else None


def slotted(lesson: Lesson, labels: Collection[str], only_aspects: bool) -> Lesson:
    """As a question of an aspect, or else of the model's own. `labels` are those of its photo's things."""
    found = sorted_into_aspect(lesson.words)
    # An aspect is asked only of a thing that is found, so "the triangle" of a drawing must stay a word.
    is_found = found and (only_aspects or not found.subject or _is_among(found.subject.word, labels))
    lesson = replace(lesson, named=tuple(each.name.everyday.label for each in mentions(lesson.words)))
    if not (found and found.aspect and found.aspect.category == lesson.category and is_found):
        if only_aspects:
            return replace(lesson, words=())
        found = with_a_slot(lesson.words, labels)
    subject, other = (name.label if name else UNKNOWN_LABEL for name in (found.subject, found.other))
    aspect = found.aspect.id if found.aspect else OWN
    return Lesson(found.words, lesson.category, aspect, found.form.number, subject, other, lesson.named)


def silences(lessons: Sequence[Lesson], labels: Sequence[str], vocabulary: Vocabulary) -> Iterator[Lesson]:
    """For each of a photo's categories that has no own question about the photo, or about one of its things.

    Without these, the generator would ask of every photo what it learned from a few.
    """
    for category in dict.fromkeys(lesson.category for lesson in lessons):
        whole, of_a_thing = vocabulary.own_shares.get(category, (0, 0))
        asked = {x.subject for x in lessons if x.category == category and x.aspect == OWN}
        if whole and UNKNOWN_LABEL not in asked:
            yield Lesson((), category, is_silence=True)
        unasked = (x for x in labels if x not in asked and bundled_vocabulary().find(x) and x != WHOLE_PHOTO)
        if of_a_thing and (label := next(unasked, None)):
            yield Lesson((), category, OWN, Form(True).number, label, named=(label,), is_silence=True)


def _is_among(kind: str, labels: Collection[str]) -> bool:
    return any(name and name.is_a(kind) for name in map(bundled_vocabulary().find, labels))


def choose_vocabulary(
    lessons: Sequence[Lesson], labels: Iterable[str], base: Vocabulary | None, guided: bool
) -> Vocabulary:
    """What `base` knows keeps its numbers, so that its weights still apply."""
    start = base or Vocabulary(list(SPECIAL_WORDS), [], [UNKNOWN_LABEL, WHOLE_PHOTO, *LABELS])
    worded = [lesson for lesson in lessons if lesson.words]
    # In a large data set a rare word is most often a misspelling.
    least = min(max(len(worded) // 12_000, 1), 10)
    words = Counter(word for lesson in worded for word in set(lesson.words))
    asked = Counter(lesson.category for lesson in lessons)
    vocabulary = Vocabulary(
        _extended(start.words, sorted(word for word, count in words.items() if count >= least)),
        _extended(start.categories, [*(each for each in CATEGORIES if each in asked), *sorted(asked)]),
        _extended(start.labels, sorted(set(labels))),
    )
    if not guided:
        return vocabulary

    aspects = [
        each
        for each in bundled_aspects().values()
        if each.wordings and each.network_category in vocabulary.categories
    ]
    forms = {each.id: [form.number for form in FORMS if wordings(each, form)] for each in aspects}
    table_words = {
        word for each in aspects for form in FORMS for text in wordings(each, form) for word in text
    }
    own = Counter((lesson.category, lesson.form > 0) for lesson in worded if lesson.aspect == OWN)
    return Vocabulary(
        _extended(vocabulary.words, [*SLOTS, *sorted(table_words)]),
        vocabulary.categories,
        _extended(vocabulary.labels, (x.label for x in bundled_vocabulary().names if x.role != "hidden")),
        {OWN: [], **{name: [] for name in start.aspects}, **forms},
        {name: (own[name, False] / asked[name], own[name, True] / asked[name]) for name, _ in own},
    )


def _extended(known: list[str], more: Iterable[str]) -> list[str]:
    return list(dict.fromkeys([*known, *more]))
