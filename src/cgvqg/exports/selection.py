"""Which questions an export is to keep."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from cgvqg.errors import UsageError
from cgvqg.results.rows import LEVELS, Question
from cgvqg.spelling import plain_name

UNANSWERED = "no answer"


@dataclass(slots=True)
class Selection:
    min_confidence: float | None = None
    categories: Sequence[str] = ()  # all, if empty
    levels: Sequence[str] = ()
    answered_only: bool = False
    balance: bool = False

    def __post_init__(self) -> None:
        self.categories, self.levels = _names(self.categories), _names(self.levels)
        if self.min_confidence is not None and not 0 <= self.min_confidence <= 1:
            raise UsageError(f"--min-confidence {self.min_confidence:g}: give a number from 0 to 1")
        for level in self.levels:
            if level not in LEVELS:
                raise UsageError(f"there is no level {level!r}; choose from {', '.join(LEVELS)}")

    def refusal(self, question: Question) -> str | None:
        """Why the question is left out, if it is."""
        if not question.text:
            return "no text"
        if self.categories and _category_names(question.category).isdisjoint(self.categories):
            return "another category"
        if self.levels and question.level not in self.levels:
            return "another level" if question.level else "no level"
        if question.answer is None:
            return UNANSWERED if self.answered_only or self.min_confidence is not None else None
        if self.min_confidence is not None and question.answer.confidence < self.min_confidence:
            return f"confidence under {self.min_confidence:g}"
        return None


@lru_cache(1024)
def _category_names(category: str) -> frozenset[str]:
    return frozenset(_names([category]))


def _names(given: Sequence[str]) -> list[str]:
    return [plain_name(name) for names in given for name in names.split(",") if name.strip()]
