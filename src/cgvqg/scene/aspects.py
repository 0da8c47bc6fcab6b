"""What can be asked of a thing, of two things or of the photo. docs/tables.md has the table's format."""

import tomllib
from functools import cache, cached_property
from typing import Any, Literal

import msgspec

from cgvqg.errors import CgvqgError
from cgvqg.scene.vocabulary import TABLES, Name

ASPECTS = TABLES / "aspects.toml"
ANSWERED = 0.8
UNSUITED = "-"  # the value which says that the aspect does not suit this thing


class Aspect(msgspec.Struct, frozen=True, eq=False, dict=True, forbid_unknown_fields=True):
    id: str  # its name, or "name/variant"
    category: str
    source: str  # which function of survey.py finds its value
    encoded_as: str = ""  # for a category that no training data has: the one that stands in for it
    level: Literal["easy", "medium", "hard"] = "easy"
    worth: float = 0.0
    topic: str = ""  # aspects of one topic ask much the same
    wordings: list[str] = []

    # What it suits.
    kinds: list[str] = []  # none: the whole photo
    only: str = ""
    number: Literal["one", "any"] = "any"
    area: float = 0.0
    most_area: float = 1.0
    uncut: list[Literal["left", "top", "right", "bottom"]] = []
    needs: list[str] = []
    without: list[str] = []
    outdoors: bool | None = None
    in_color: bool | None = None
    given: dict[str, list[str]] = {}

    # Its answers.
    values: dict[str, str] = {}
    prompt: str = "{value}"
    nouns: list[str] = msgspec.field(default_factory=lambda: [""])
    region: str = "box"
    among: str = ""
    key: str = ""
    relation: str = ""
    phrase: str = ""
    trust: float = 1.0
    others: list[str] = []
    value_needs: dict[str, str] = {}
    alike: list[list[str]] = []
    sure: float = ANSWERED  # the confidence that a value needs, to be given as the answer
    choice: bool = False
    open: bool = False
    needs_name: bool = False
    chained: bool = False

    @property
    def name(self) -> str:
        return self.id.partition("/")[0]

    @property
    def network_category(self) -> str:
        return self.encoded_as or self.category

    @cached_property
    def senses(self) -> list[tuple[str, tuple[str, ...]]]:
        """Each way that a value can look: the value, and the texts whose vectors are averaged."""
        return [
            (value, tuple(self.prompt.replace("{value}", phrase).format(noun=noun) for noun in self.nouns))
            for value, phrases in self.values.items()
            for phrase in phrases.split(" / ")
        ]

    @cached_property
    def first_senses(self) -> list[int]:
        values = [value for value, _ in self.senses]
        return [values.index(value) for value in self.values]

    def may_also_be_true(self, value: str, other: str) -> bool:
        return value == other or any(value in values and other in values for values in self.alike)


@cache
def bundled_aspects() -> dict[str, Aspect]:
    aspects: dict[str, Aspect] = {}
    entries: dict[str, dict[str, Any]] = {}
    try:
        for name, own in tomllib.loads(ASPECTS.read_text("utf-8")).items():
            if isinstance(values := own.get("values"), list):
                own["values"] = dict(zip(values, values, strict=True))
            if unsuited := own.pop("unsuited", None):
                own["values"][UNSUITED] = " / ".join(unsuited)
            parent = own.pop("like", name.rpartition("/")[0])
            entries[name] = {**(entries[parent] if parent else {}), **own, "id": name}
            aspects[name] = msgspec.convert(entries[name], Aspect)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError, KeyError) as error:
        raise CgvqgError(f"{ASPECTS}: after {len(aspects)} good aspects: {error}") from None
    return aspects


@cache
def aspects_of(name: Name | None) -> list[Aspect]:
    """Those that suit a thing of this name, or the whole photo. A variant takes its aspect's place."""
    suited = {
        aspect.name: aspect
        for aspect in bundled_aspects().values()
        if (name.is_a(*aspect.kinds) and aspect.only in ("", *name.knows) if name else not aspect.kinds)
    }
    return list(suited.values())
