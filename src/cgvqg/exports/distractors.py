"""Wrong options for a multiple-choice question: of the answer's kind, and not true of the photo as well."""

import random
import re
from functools import cache, lru_cache

from cgvqg.exports.answer_families import FAMILIES, FAMILIES_OF_CATEGORY, FAMILY_OF_WORD, OPPOSITES, THINGS
from cgvqg.results.rows import Question

WANTED = 3
REMEMBERED = 4096  # answers, which repeat a great deal
NUMBER_WORDS = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
]


def wrong_options(question: Question, answer: str, seen: list[str]) -> list[str]:
    """One to three, the same every time. `seen` holds the labels of the photo's objects."""
    chance = random.Random(f"{question.text}\n{answer}\n{seen}")
    plain = " ".join(re.findall(r"\w+", answer.lower()))
    options = (
        _numbers(answer.strip().lower().removesuffix("."), chance)
        or _opposite(plain)
        or _alternative(question.text, plain)
        or _relatives(question, plain, seen, chance)
    )
    # The right option must not stand out by how it is typed.
    ending = "." if answer.endswith(".") else ""
    return [(option.capitalize() if answer[:1].isupper() else option) + ending for option in options]


def _numbers(answer: str, chance: random.Random) -> list[str]:
    """A run of four, with the answer at any place in it."""
    if answer in NUMBER_WORDS:
        number, limit = NUMBER_WORDS.index(answer), len(NUMBER_WORDS) - 1
    elif re.fullmatch("[0-9]{1,9}", answer):
        number, limit = int(answer), 10**10
    else:
        return []
    first = chance.randint(max(0, number - WANTED), min(number, limit - WANTED))
    others = [other for other in range(first, first + WANTED + 1) if other != number]
    return [NUMBER_WORDS[other] if answer in NUMBER_WORDS else str(other) for other in others]


@lru_cache(REMEMBERED)
def _opposite(answer: str) -> list[str]:
    for one, other in OPPOSITES:
        for word, opposite in ((one, other), (other, one)):
            if match := re.fullmatch(f"((?:on |to )?(?:the )?){word}( side)?", answer):
                return [f"{match[1]}{opposite}{match[2] or ''}"]
    return []


def _alternative(question: str, answer: str) -> list[str]:
    """'Is it a cat or a dog?' names its own wrong option."""
    match = re.search(r"(\w+) or (?:an? |the )?(\w+)\W*$", question.lower())
    if match and answer in match.groups() and match[2] != "not":
        return [word for word in match.groups() if word != answer]
    return []


def _relatives(question: Question, answer: str, seen: list[str], chance: random.Random) -> list[str]:
    asked = re.match(r"wh(?:at|ich) (?:(?:kind|type|sort|breed)s? of )?(\w+?)s?\b", question.text.lower())
    named = FAMILY_OF_WORD.get(asked[1], asked[1]) if asked else ""
    likely = [named] if named in FAMILIES else FAMILIES_OF_CATEGORY.get(question.category, THINGS)
    homes = [name for found in _families_of(answer) for name in [*likely, *found] if name in found]
    context = " ".join([answer, *seen, question.text.lower()])
    for name in [*homes[:1], *likely, *THINGS]:
        free = [word for word, pattern in _patterns(name) if not pattern.search(context)]
        if free:
            return chance.sample(free, min(WANTED, len(free)))
    return ["none of these"]


@lru_cache(REMEMBERED)
def _families_of(answer: str) -> tuple[list[str], list[str]]:
    """Those that have the whole answer, then those that it mentions: a hot dog is no animal."""
    return (
        [name for name, members in FAMILIES.items() if any(answer in member for member in members)],
        [name for name in FAMILIES if any(pattern.search(answer) for _, pattern in _patterns(name))],
    )


@cache
def _patterns(family: str) -> list[tuple[str, re.Pattern[str]]]:
    """Each member's first word, and what finds any of its words in a text."""
    return [(member[0], re.compile(rf"\b({'|'.join(member)})(e?s)?\b")) for member in FAMILIES[family]]
