"""A user's own names: a file of them, or the labels of their boxes."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

from cgvqg.errors import UsageError
from cgvqg.scene.vocabulary import OBJECT, PERSON, Name, Vocabulary, bundled_vocabulary
from cgvqg.text.nouns import article, pluralize

MAX_NAMES = 20_000
MAX_LENGTH = 80
_SEPARATOR = re.compile(r"\s*(?:[,;:|\t]|\s-\s|\((?=[^()]*\)$))\s*")
_HEADERS = {"name", "names", "label", "labels", "word", "words"}


@lru_cache(maxsize=4096)
def own_name(label: str, vocabulary: Vocabulary, kind: Name | None = None) -> Name:
    """Without a kind, a "barn swallow" is a swallow, and anything else is an object."""
    word = " ".join(label.replace("_", " ").split()) or OBJECT
    known = vocabulary.find(word.split()[-1])
    # Only living things are so regularly named: a "brake shoe" is no shoe.
    kind = kind or (known if known and known.is_a("animal", "plant") else vocabulary[OBJECT])
    return Name(word, kind, "", pluralize(word), article(word.lower()), knows=kind.knows)


def with_names(lines: Iterable[str], source: str) -> Vocabulary:
    """The bundled vocabulary, and a name for each line: "dunlin", or "dunlin, bird"."""
    bundled = bundled_vocabulary()
    added: dict[str, Name] = {}
    for number, line in enumerate(lines, 1):
        where = f"{source}, line {number}"
        word, *rest = (part.strip("\"') ") for part in _SEPARATOR.split(line.strip()))
        if not word or word.startswith("#") or (not added and word.casefold() in _HEADERS):
            continue
        if len(word) > MAX_LENGTH or not word.isprintable():
            raise UsageError(f"{where}: not a name of at most {MAX_LENGTH} characters")
        if len(kinds := list(filter(None, rest))) > 1:
            raise UsageError(f"{where}: expected one name, then perhaps its kind, as in: dunlin, bird")
        kind = added.get(kinds[0].casefold()) or bundled.find(kinds[0]) if kinds else None
        if kinds and not kind:
            raise UsageError(
                f"{where}: the kind {kinds[0]!r} is not known; try one such as bird, tool or food"
            )
        if kind and kind.is_a(PERSON):
            raise UsageError(f"{where}: people are never given a name other than 'person'")
        if not bundled.find(word) and word.casefold() not in added:
            name = own_name(word, bundled, kind)
            added[word.casefold()] = (
                replace(name, senses=(f"{name.with_article}, {kind.with_article}",)) if kind else name
            )
        if len(added) > MAX_NAMES:
            raise UsageError(f"{source}: the limit is {MAX_NAMES:,} names")
    return Vocabulary([*bundled.names, *added.values()])
