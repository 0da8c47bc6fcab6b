"""The options of a multiple-choice question."""

import random
import re
from dataclasses import dataclass
from string import ascii_uppercase as LETTERS

from cgvqg.exports.spool import Item
from cgvqg.exports.text import writable
from cgvqg.results.rows import Question

NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
COUNTS_OFFERED = 4


@dataclass(frozen=True, slots=True)
class Choices:
    options: list[str]
    right: int

    def lettered(self) -> list[tuple[str, str]]:
        return list(zip(LETTERS, self.options, strict=False))

    @property
    def letter(self) -> str:
        return LETTERS[self.right]


def choices(item: Item, question: Question) -> Choices | None:
    """None for a short-answer question. Options that lack the answer date from before it was edited."""
    if question.answer is None:
        return None
    answer = _bare(question.answer.text)
    for offered in (question.options, _obvious(item, question, answer)):
        options = {_bare(option): writable(option.strip()) for option in offered if option.strip()}
        if answer in options and 2 <= len(options) <= len(LETTERS):
            return Choices([*options.values()], [*options].index(answer))
    return None


def spellings(answer: str) -> list[str]:
    """The answer, then other ways in which a pupil may rightly type it."""
    bare = re.sub("^(an?|the) ", "", _bare(answer))
    if opening := re.match("(yes|no),", bare):
        others = [bare, opening[1]]
    elif bare in NUMBER_WORDS:
        others = [bare, str(NUMBER_WORDS.index(bare))]
    elif re.fullmatch("[0-9]{1,9}", bare):
        others = [bare, *NUMBER_WORDS[int(bare) : int(bare) + 1]]
    else:
        others = [bare, f"{'an' if bare[:1] in 'aeiou' else 'a'} {bare}", f"the {bare}"]
    return [answer, *(other for other in others if bare and other != answer.casefold())]


def _bare(text: str) -> str:
    return " ".join(text.casefold().split()).rstrip(".!")


def _obvious(item: Item, question: Question, answer: str) -> list[str]:
    if answer in ("yes", "no"):
        return ["yes", "no"]
    if not (question.category == "counting" or question.text.casefold().startswith("how many")):
        return []
    if answer in NUMBER_WORDS:
        number, limit = NUMBER_WORDS.index(answer), len(NUMBER_WORDS)
    elif re.fullmatch("[0-9]{1,9}", answer):
        number, limit = int(answer), 10**10
    else:
        return []
    # The answer takes any place in a run, and the same one in a worksheet and in its key.
    chance = random.Random(f"{item.digest} {question.text}")
    first = chance.randint(max(0, number - COUNTS_OFFERED + 1), min(number, limit - COUNTS_OFFERED))
    run = range(first, first + COUNTS_OFFERED)
    return [NUMBER_WORDS[each] if answer in NUMBER_WORDS else str(each) for each in run]
