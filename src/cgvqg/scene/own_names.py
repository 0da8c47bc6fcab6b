"""A user's own names: a file of them, or the labels of their boxes."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

from cgvqg.errors import UsageError
from cgvqg.scene.vocabulary import NOTHING, OBJECT, PERSON, PLACE, STUFF, Name, Vocabulary, bundled_vocabulary
from cgvqg.text.nouns import article, pluralize
from cgvqg.text.sensitive import PERSON_NOUNS

MAX_NAMES = 20_000
MAX_LENGTH = 80
MOST_TITLES = 2  # lines above a header
_SEPARATOR = re.compile(r"[,;:|\t]|\s[-\u2013\u2014]\s|\((?=[^()]*\)$)")
_BULLET = re.compile(r"^(?:[-*\u2022]|\d+[.)])\s+")
_COMMENT = re.compile(r"#|sep=", re.IGNORECASE)  # the second is Excel's note of its separator
_NAME_HEADERS = {"name", "names", "label", "labels", "word", "words"}
_KIND_HEADERS = {"kind", "type", "category", "group"}


def label_name(label: str, vocabulary: Vocabulary) -> Name:
    """The name for a box with this label. Whatever has a box is a thing, be it labelled "grass"."""
    known = vocabulary.find(label)
    return known if known and not known.is_a(PLACE, STUFF, NOTHING) else own_name(label, vocabulary)


def own_name(label: str, vocabulary: Vocabulary) -> Name:
    """For a label that the vocabulary lacks. "Hex_nut" is "hex nut", and a "nurse" is a person."""
    # Short words in capitals are taken for abbreviations.
    words = [x if x.isupper() and len(x) <= 3 else x.lower() for x in label.replace("_", " ").split()]
    if not any(map(str.isalnum, label)):
        return vocabulary[OBJECT]
    return vocabulary[PERSON] if words[-1].lower() in PERSON_NOUNS else _new_name(" ".join(words), vocabulary)


@lru_cache(maxsize=4096)
def _new_name(word: str, vocabulary: Vocabulary, kind: Name | None = None) -> Name:
    """Without a kind, a "barn swallow" is a swallow, and anything else is an object."""
    known = vocabulary.find(word.split()[-1])
    # Only living things are so regularly named: a "brake shoe" is no shoe.
    kind = kind or (known if known and known.is_a("animal", "plant") else vocabulary[OBJECT])
    return Name(word, kind, "", pluralize(word), article(word), knows=kind.knows)


def with_names(lines: Iterable[str], source: str) -> Vocabulary:
    """The bundled vocabulary, and a name for each line: "dunlin", or "dunlin, bird"."""
    added: dict[str, Name] = {}
    for number, (word, *kinds) in _rows(lines, source):
        try:
            if name := _listed_name(word, kinds, added):
                added.setdefault(word.casefold(), name)
        except UsageError as error:
            raise UsageError(f"{source}, line {number}: {error}") from None
    return Vocabulary([*bundled_vocabulary().names, *added.values()])


def _rows(lines: Iterable[str], source: str) -> list[tuple[int, list[str]]]:
    """Each line's number and cells. Under a header, those are the name's and the kind's alone."""
    rows: list[tuple[int, list[str]]] = []
    columns: list[int] = []
    for number, line in enumerate(lines, 1):
        parts = [] if _COMMENT.match(line.strip()) else _SEPARATOR.split(_BULLET.sub("", line.strip()))
        cells = [" ".join(part.replace("_", " ").split()).strip("\"') ") for part in parts]
        plain = [cell.casefold() for cell in cells]
        if not columns and len(rows) <= MOST_TITLES and not _NAME_HEADERS.isdisjoint(plain):
            headers = _NAME_HEADERS, _KIND_HEADERS
            columns = [plain.index(min(found)) for each in headers if (found := each.intersection(plain))]
            rows.clear()
            continue
        if columns:
            cells = [cells[column] if column < len(cells) else "" for column in columns]
        if any(cells[:1] if columns else cells):
            rows.append((number, list(filter(None, cells))))
        if len(rows) > MAX_NAMES:
            raise UsageError(f"{source}: the limit is {MAX_NAMES:,} names")
    if not rows:
        raise UsageError(f"{source}: it holds no names")
    return rows


def _listed_name(word: str, kinds: list[str], added: dict[str, Name]) -> Name | None:
    """None if the bundled vocabulary has it."""
    bundled = bundled_vocabulary()
    if len(word) > MAX_LENGTH or not word.isprintable() or not any(map(str.isalnum, word)):
        raise UsageError(f"not a name of at most {MAX_LENGTH} printable characters: {word[:40]!r}")
    if len(kinds) > 1:
        raise UsageError("expected one name, then perhaps its kind, as in: dunlin, bird")
    kind = added.get(kinds[0].casefold()) or bundled.find(kinds[0]) if kinds else None
    if kinds and not kind:
        raise UsageError(f"the kind {kinds[0]!r} is not known; try one such as bird, tool or food")
    if known := bundled.find(word):
        if kind and kind.lineage[-1] is not known.lineage[-1]:
            raise UsageError(
                f"{word!r} already names another sort of thing ({known.lineage[-1].word}); "
                f"use a longer name, such as '{word} {kind.word}'"
            )
        return None
    # With its kind, an "American lady" is a butterfly.
    if (word if kind else word.split()[-1]).lower() in PERSON_NOUNS or (kind and kind.is_a(PERSON)):
        hint = "" if kind else f"; if {word!r} is no person, give its kind"
        raise UsageError(f"people are never given a name other than 'person'{hint}")
    name = _new_name(word, bundled, kind)
    return replace(name, senses=(f"{name.with_article}, {kind.with_article}",)) if kind else name
