"""Prepare a data set's questions: clean them, give them categories, and choose the vocabulary."""

import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from cgvqg.datasets.examples import Example, HumanQuestion
from cgvqg.questions.categories import CATEGORIES
from cgvqg.questions.config import SPECIAL_WORDS, UNKNOWN_LABEL, Vocabulary
from cgvqg.questions.english.cleaning import clean, is_acceptable
from cgvqg.questions.english.premises import presupposed_words
from cgvqg.questions.english.words import tokenize
from cgvqg.questions.labelling.categorize import categorize
from cgvqg.spelling import plain_name
from cgvqg.vision.labels import LABELS
from cgvqg.vision.regions import WHOLE_PHOTO

MAX_WORDS = 24
MAX_ANSWERS = 600
MAX_CATEGORIES = 64
OTHER = "other"
# Our lists of words to avoid were drawn up for large, general data. Smaller data has its own subject, and
# a word in this share of its questions is plainly wanted.
TRUSTED_SHARE = 0.02
GENERAL_DATA = 50_000  # questions


@dataclass(frozen=True, slots=True)
class Lesson:
    """A question as the model learns it."""

    words: tuple[str, ...]
    category: str
    answer: str | None


class TextPreparer:
    def __init__(self, keep_other: bool, known_categories: Iterable[str]) -> None:
        self.skipped: Counter[str] = Counter()
        self._fallback = OTHER if keep_other else None
        self._spellings = {plain_name(name): name for name in known_categories}
        self._cleaned = cache(_cleaned)  # data sets repeat their questions a great deal
        self._categorize = cache(categorize)

    def lessons(self, example: Example) -> list[Lesson]:
        return [lesson for question in example.questions if (lesson := self._lesson(question))]

    def evidence(self, example: Example) -> set[str]:
        """Words for what the photo must hold, by its questions and answers. Dropped questions tell too."""
        found: set[str] = set()
        for question in example.questions:
            words, answer = self._cleaned(question.text) or (), tokenize(question.answer or "")
            if answer not in (["0"], ["none"], ["nothing"]):
                found.update(words if answer == ["yes"] else presupposed_words(words), answer)
        return found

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
            category = self._spellings.get(plain_name(category), category)  # as the model spells it
            return Lesson(words, category, sys.intern(" ".join(tokenize(question.answer or ""))) or None)
        else:
            reason = "in none of the categories (give them one, or use --init default, to keep them)"
        self.skipped[reason] += 1
        return None


def _cleaned(text: str) -> tuple[str, ...] | None:
    words = clean(text)
    return tuple(map(sys.intern, words)) if words and is_acceptable(words) else None


def choose_vocabulary(
    lessons: Sequence[Lesson], labels: Iterable[str], base: Vocabulary | None
) -> Vocabulary:
    """What `base` knows keeps its numbers, so that its weights still apply."""
    start = base or Vocabulary(list(SPECIAL_WORDS), [], [UNKNOWN_LABEL, WHOLE_PHOTO, *LABELS], [])
    # In a large data set a rare word is most often a misspelling.
    least = min(max(len(lessons) // 12_000, 1), 10)
    words = Counter(word for lesson in lessons for word in set(lesson.words))
    answers = Counter(lesson.answer for lesson in lessons if lesson.answer)
    categories = {lesson.category for lesson in lessons}

    def extended(known: list[str], more: Iterable[str]) -> list[str]:
        return list(dict.fromkeys([*known, *more]))

    common = (word for word, count in words.items() if count >= TRUSTED_SHARE * len(lessons))
    return Vocabulary(
        words=extended(start.words, sorted(word for word, count in words.items() if count >= least)),
        categories=extended(
            start.categories, [*(c for c in CATEGORIES if c in categories), *sorted(categories)]
        ),
        labels=extended(start.labels, sorted(set(labels))),
        answers=extended(start.answers, (answer for answer, _ in answers.most_common(MAX_ANSWERS)))
        or ["yes"],
        trusted_words=extended(start.trusted_words, sorted(common))
        if base or len(lessons) < GENERAL_DATA
        else [],
    )
