"""Read `recipes.toml`, which also describes its format."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from cgvqg.questions.checks.giveaways import concepts
from cgvqg.questions.checks.needs import Terms
from cgvqg.questions.english.nouns import labels_of, mentions
from cgvqg.questions.english.rewording import spelled_out
from cgvqg.questions.english.words import tokenize
from cgvqg.vision.labels import LABELS

SLOT = re.compile(r"\{([^}]+)\}")
ANY, OWN, NONE = "any", "own", "none"


@dataclass(frozen=True, eq=False)
class Recipe:
    line: str  # with its choices, so the same for each way to put it
    wording: str
    slots: frozenset[str]
    words: frozenset[str]  # its own, without those that fill the slots
    terms: Terms
    names_an_object: bool


@dataclass(frozen=True)
class Heading:
    subjects: frozenset[str]
    relations: tuple[str, ...]  # empty for questions about the subject alone
    others: frozenset[str]
    recipes: tuple[Recipe, ...]


def covers(labels: frozenset[str], label: str) -> bool:
    return label in labels or ANY in labels or (OWN in labels and label not in LABELS)


@lru_cache(maxsize=1024)
def headings_for(label: str | None) -> tuple[Heading, ...]:
    """Those with such a subject; with None, those about the whole scene."""
    if label is None:
        return tuple(heading for heading in headings() if NONE in heading.subjects)
    return tuple(heading for heading in headings() if covers(heading.subjects, label))


@cache
def headings() -> tuple[Heading, ...]:
    found = []
    for title, recipes in tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")).items():
        subjects, relations, others = title.split(" > ") if ">" in title else (title, "", "")
        parsed = tuple(
            _recipe(wordings, wording, Terms.parse(terms))
            for wordings, terms in recipes.items()
            for wording in spelled_out(wordings)
        )
        kinds = tuple(relations.split(", ")) if relations else ()
        found.append(Heading(labels_of(subjects), kinds, labels_of(others), parsed))
    return tuple(found)


def _recipe(line: str, wording: str, terms: Terms) -> Recipe:
    slots = SLOT.findall(wording)
    parts, wholes = zip(*(slot.rpartition(" of ")[::2] for slot in slots), strict=True) if slots else ((), ())
    words = (*tokenize(SLOT.sub("", wording)), *filter(None, parts))
    objects = {word for mention in mentions(words) for word in words[mention.start : mention.end]}
    # Two questions with one of these words in common would be about the same matter.
    matter = concepts(tuple(word for word in words if word not in objects))
    return Recipe(
        line,
        wording,
        frozenset(wholes),
        frozenset(words),
        terms._replace(hides=terms.hides | matter),
        bool(slots or objects),
    )
