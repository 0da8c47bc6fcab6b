"""The names of things, each below a kind: beetle, insect, animal. docs/tables.md has the format."""

import csv
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from cgvqg.arrays import Array
from cgvqg.errors import CgvqgError

TABLES = Path(__file__).with_name("tables")
VOCABULARY = TABLES / "vocabulary.tsv"
# The roots that have a meaning of their own. All others are of things that have a box.
PERSON, PLACE, STUFF, NOTHING = "person", "place", "stuff", "nothing"
BOXLESS = (PLACE, STUFF, NOTHING)
ANIMAL = "animal"
OBJECT = "object"  # the kind of a name that was given none


@dataclass(frozen=True, eq=False)
class Name:
    word: str
    kind: "Name | None" = None
    role: str = ""  # empty for an everyday name; or narrow, group or hidden
    plural: str = ""  # empty for a mass noun
    article: str = ""
    senses: tuple[str, ...] = ()  # what the image model is told, where the word alone would mislead it
    also: tuple[str, ...] = ()
    coco: str = ""
    knows: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def lineage(self) -> tuple["Name", ...]:
        """Itself, then each kind above it."""
        return (self, *(self.kind.lineage if self.kind else ()))

    @cached_property
    def _kinds(self) -> frozenset[str]:
        return frozenset(name.word for name in self.lineage)

    def is_a(self, *kinds: str) -> bool:
        return not self._kinds.isdisjoint(kinds)

    def may_be(self, other: "Name") -> bool:
        """Whether one thing could have both names."""
        return other.word in self._kinds or self.word in other._kinds

    @property
    def everyday(self) -> "Name":
        """What it is called in a question: "dog" for a beagle."""
        return next((name for name in self.lineage if name.role in ("", "group")), self)

    @property
    def groups(self) -> list["Name"]:
        """The general words for it, narrowest first."""
        return [name for name in self.lineage[1:] if name.role == "group"]

    @property
    def label(self) -> str:
        return self.coco or self.word

    @property
    def is_always_plural(self) -> bool:
        return self.plural == self.word and not self.article

    @property
    def with_article(self) -> str:
        return f"{self.article} {self.word}".lstrip()

    @property
    def prompts(self) -> list[tuple[str, ...]]:
        """For each of its senses, the texts whose vectors are averaged."""
        if self.role == "hidden":
            return []
        # With its hyphens, a word is a little like every photo.
        senses = [sense.replace("-", " ") for sense in self.senses or [self.with_article]]
        return [(f"this is a photo of {sense}.", sense) for sense in senses]


class Vocabulary:
    """Its names are in the order of a walk down the tree, so that those below a kind are one run."""

    def __init__(self, names: Sequence[Name]) -> None:
        self._below: dict[Name | None, list[Name]] = defaultdict(list)
        for name in names:
            self._below[name.kind].append(name)
        self.names = list(self._walk(None))
        self.index = {name: number for number, name in enumerate(self.names)}
        self._by_word = {name.word: name for name in names}
        self._ends = np.arange(1, len(names) + 1)
        for name in reversed(self.names):
            if self._below[name]:
                self._ends[self.index[name]] = self._ends[self.index[self._below[name][-1]]]
        self.by_coco = {name.coco: name for name in names if name.coco}
        self._spellings = {
            **{_plain(word): name for name in names for word in (*name.also, name.plural) if word},
            **{_plain(name.word): name for name in names},
            **self.by_coco,
        }

    def __getitem__(self, word: str) -> Name:
        return self._by_word[word]

    def find(self, typed: str) -> Name | None:
        """The name that a user's word or label stands for, in any case, singular or plural."""
        word = _plain(typed)
        return self._spellings.get(word) or self._spellings.get(word.removesuffix("s"))

    def below(self, name: Name | None) -> list[Name]:
        return self._below[name]

    def span(self, name: Name) -> slice:
        """The numbers of the name and of all below it."""
        return slice(self.index[name], int(self._ends[self.index[name]]))

    def mask(self, kinds: Collection[str]) -> Array:
        mask = np.zeros(len(self.names), bool)
        for kind in kinds:
            mask[self.span(self[kind])] = True
        return mask

    def summed(self, shares: Array) -> Array:
        """Each name's share together with those of all below it."""
        running = np.concatenate([[0], np.cumsum(shares, dtype=np.float64)])
        return np.asarray(running[self._ends] - running[:-1])

    def _walk(self, kind: Name | None) -> Iterator[Name]:
        for name in self._below[kind]:
            yield name
            yield from self._walk(name)


def _plain(word: str) -> str:
    return " ".join(word.casefold().replace("_", " ").split())


@cache
def bundled_vocabulary() -> Vocabulary:
    names: dict[str, Name] = {}
    with VOCABULARY.open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t", restval="", quoting=csv.QUOTE_NONE)
        for row in rows:
            kind = names.get(row["kind"])
            if row["name"] in names or (row["kind"] and not kind):
                raise CgvqgError(f"{VOCABULARY}, line {rows.line_num}: a name comes once, and after its kind")
            own = dict(fact.split("=") for fact in _parts(row["knows"], ";"))
            names[row["name"]] = Name(
                row["name"],
                kind,
                row["role"],
                row["plural"],
                row["article"],
                _parts(row["senses"], " / "),
                _parts(row["also"], ","),
                row["coco"],
                {key: value for key, value in {**(kind.knows if kind else {}), **own}.items() if value},
            )
    return Vocabulary(list(names.values()))


def _parts(text: str, separator: str) -> tuple[str, ...]:
    return tuple(text.split(separator)) if text else ()
