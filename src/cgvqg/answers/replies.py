"""What a vision-language model says, and the short answer in it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from PIL import Image

from cgvqg.answers.kinds import Kind
from cgvqg.text.words import word_set

MAX_WORDS = 5

_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve"
_SPELLINGS = {word: str(number) for number, word in enumerate(_NUMBERS.split())} | {"grey": "gray"}
_ARTICLES = word_set("a an the")
# Marks count only inside a word: "3:22", "2.5", "t-shirt", "joan's".
_WORD = re.compile(r"[^\W_]+(?:(?:[-'&/]|(?<=\d)[.:](?=\d))[^\W_]+)*")
_REFUSAL = re.compile(
    r"\b(unknown|unanswerable|unclear|unsure|unable|sorry|n/a|cannot|can't|don't know"
    r"|not (sure|visible|clear))\b"
)


@dataclass(frozen=True, slots=True)
class Reply:
    """A model's words, with one of two signs of how sure it is."""

    text: str
    probability: float | None = None  # of these words
    repeats: int = 0  # where that is not known: how many random samples in a row gave the same answer


class Reader(Protocol):
    """A vision-language model."""

    def read(self, pixels: Image.Image, questions: Sequence[str]) -> list[Reply]: ...


def normalize(text: str) -> str:
    """Lower case, digits for numbers, and neither articles nor punctuation, much as VQA compares answers."""
    words = _WORD.findall(re.sub(r"(?<=\d),(?=\d{3})", "", text.lower().replace("\u2019", "'")))
    # An article on its own is an answer: the letter A.
    kept = [word for word in words if word not in _ARTICLES] or words
    return " ".join(_SPELLINGS.get(word, word) for word in kept)


def short_answer(text: str, kind: Kind) -> str | None:
    """The normalized answer in a reply, or None if it holds none that fits the question."""
    answer = normalize(text).removeprefix("answer ")
    words = answer.split()
    if not words or _REFUSAL.search(answer):
        return None
    if kind == "yes_no":
        return words[0] if words[0] in ("yes", "no") else None
    if kind == "count":
        numbers = {"0" if word == "none" else word for word in words if word.isdecimal() or word == "none"}
        return numbers.pop() if len(numbers) == 1 else None
    return answer if len(words) <= MAX_WORDS and answer not in ("yes", "no") else None
