"""The aspects' wordings as training data, and people's questions sorted into aspects by them."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import permutations, product
from typing import NamedTuple

from cgvqg.questions.slots import A_THING, CUE, FORMS, OTHER, THING, WHICH, Form
from cgvqg.scene.aspects import Aspect, aspects_of, bundled_aspects
from cgvqg.scene.vocabulary import NOTHING, Name, bundled_vocabulary

Words = tuple[str, ...]
_SEEN = "(in the picture|in the photo|in this picture|in this photo|in the image)"
_CHOICE = re.compile(r"\(([^()]*)\)")
_BY_NUMBER = re.compile(r"(\w+)/(\w+)")
_TOKEN = re.compile(r"<\w+>|'s|,|[\w-]+")
LONGEST_NAME = 3  # words


class Mention(NamedTuple):
    start: int
    end: int
    name: Name
    plural: bool


class Slotted(NamedTuple):
    """A question with slots in place of its things."""

    words: Words
    aspect: Aspect | None = None
    form: Form = FORMS[0]
    subject: Name | None = None
    other: Name | None = None


@cache
def wordings(aspect: Aspect, form: Form) -> dict[Words, float]:
    """Each wording that agrees with the form, and its share. Of a choice, the first part gets the most."""
    shares: dict[Words, float] = defaultdict(float)
    for place, pattern in enumerate(aspect.wordings, 1):
        for text, share in _expanded(_in_form(pattern, form)):
            shares[tuple(_TOKEN.findall(text.lower()))] += share / place
    fitting = {
        words: share
        for words, share in shares.items()
        if (THING in words or A_THING in words) == form.present and (WHICH in words) == form.modified
    }
    return {words: share / sum(fitting.values()) for words, share in fitting.items()}


def _in_form(pattern: str, form: Form) -> str:
    if "{its}" in pattern and (form.plural or form.modified):
        return ""
    it = "the {thing} {which}" if form.modified else "(the|the|this/these) {thing}"
    pattern = pattern.replace("{it}", it).replace("{its}", "the {thing} 's").replace("{seen}", _SEEN)
    return re.sub(r"{(\w+)}", r"<\1>", _BY_NUMBER.sub(r"\2" if form.plural else r"\1", pattern))


def _expanded(pattern: str) -> Iterator[tuple[str, float]]:
    if not (choice := _CHOICE.search(pattern)):
        yield from [(pattern, 1.0)] if pattern else []
        return
    parts = choice[1].split("|")
    weights = [1 / (place + 1) ** 0.5 for place in range(len(parts))]
    for part, weight in zip(parts, weights, strict=True):
        for text, share in _expanded(pattern[: choice.start()] + part + pattern[choice.end() :]):
            yield text, share * weight / sum(weights)


def mentions(words: Sequence[str]) -> list[Mention]:
    """The vocabulary's names in a question, the longest where they overlap."""
    found: list[Mention] = []
    for start, length in product(range(len(words)), range(LONGEST_NAME, 0, -1)):
        if start + length <= len(words) and start >= (found[-1].end if found else 0):
            typed = " ".join(words[start : start + length])
            if (
                (name := bundled_vocabulary().find(typed))
                and name.role != "hidden"
                and not name.is_a(NOTHING)
            ):
                is_plural = typed != name.word.lower() and (typed.endswith("s") or typed == name.plural)
                found.append(Mention(start, start + length, name, is_plural or name.is_always_plural))
    return found


@cache
def sorted_into_aspect(words: Words) -> Slotted | None:
    """The question as one of an aspect, if it is worded as the table words that aspect of such a thing."""
    named = mentions(words)[:2]
    for slots in dict.fromkeys(permutations([THING, OTHER, CUE, "", ""], len(named))):
        placed = {slot: mention for slot, mention in zip(slots, named, strict=True) if slot}
        subject, other = (placed[slot].name if slot in placed else None for slot in (THING, OTHER))
        template = _with_slots(words, placed)
        for aspect, form in _templates().get(template, ()):
            is_offered = CUE not in placed or any(placed[CUE].name.word in x for x in aspect.given.values())
            agrees = not subject or form.plural == placed[THING].plural or A_THING in template
            if aspect in aspects_of(subject) and is_offered and agrees:
                return Slotted(template, aspect, form, subject, other)
    return None


def with_a_slot(words: Words, labels: Collection[str]) -> Slotted:
    """A question of no aspect, with a slot for the first of the photo's things that it names exactly."""
    for each in mentions(words):
        typed = " ".join(words[each.start : each.end])
        if each.name.label in labels and typed in (each.name.word.lower(), each.name.plural.lower()):
            return Slotted(_with_slots(words, {THING: each}), None, Form(True, each.plural), each.name)
    return Slotted(words)


def _with_slots(words: Words, placed: dict[str, Mention]) -> Words:
    slotted = list(words)
    for slot, (start, end, _, _) in sorted(placed.items(), key=lambda each: -each[1].start):
        has_article = slot == THING and start > 0 and words[start - 1] in ("a", "an")
        slotted[start - has_article : end] = [A_THING if has_article else slot]
    return tuple(slotted)


@cache
def _templates() -> dict[Words, list[tuple[Aspect, Form]]]:
    found = defaultdict(list)
    for aspect, form in product(bundled_aspects().values(), FORMS):
        for words in wordings(aspect, form):
            found[words].append((aspect, form))
    return found
