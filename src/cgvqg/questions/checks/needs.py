"""The terms on which a wording may be asked: what it needs of the photo, and what its answer may tell."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from cgvqg.questions.checks.giveaways import concepts
from cgvqg.questions.checks.layout import BOARDS, ON_THE_GROUND, Layout, Thing
from cgvqg.questions.checks.suitability import COLOR, DETAIL, FACE, POSE, SPECK, is_countable
from cgvqg.questions.english.nouns import GROUPS, general_noun, has_a_singular, labels_of

EDGE = 0.008  # a box this near the photo's edge is cut off by it
BIG = 0.32  # between the sizes at which a detail and a face show
_NO_SHOES = {"surfboard", "skis", "snowboard", "bed", "couch"}
_HEADGEAR = BOARDS | {"baseball bat", "baseball glove", "motorcycle", "bicycle", "horse"}


class Terms(NamedTuple):
    needs: tuple[str, ...]
    other_needs: tuple[str, ...]
    hides: frozenset[str]
    is_slight: bool
    asks_for_subject: bool

    @classmethod
    def parse(cls, text: str) -> "Terms":
        terms = text.split()
        needs = tuple(term for term in terms if not term.startswith(("?", "other:", "~", "=")))
        other_needs = tuple(term.removeprefix("other:") for term in terms if term.startswith("other:"))
        if unknown := {need for need in needs + other_needs if need[0] not in "+-"} - _NEEDS:
            raise ValueError(f"unknown need {min(unknown)!r}")
        return cls(
            needs,
            other_needs,
            concepts(tuple(term[1:] for term in terms if term[0] == "?")),
            "~" in terms,
            "=" in terms,
        )


def _sides(layout: Layout, thing: Thing) -> bool:
    return thing.left > EDGE and thing.right < layout.width - EDGE


def _feet(layout: Layout, thing: Thing) -> bool:
    return thing.bottom < layout.height - 2 * EDGE


def _head(layout: Layout, thing: Thing) -> bool:
    if thing.label != "person":
        # An animal that fills the photo is cut off, but seldom at the head.
        return thing.top > EDGE or (thing.size > 0.5 and thing.label in GROUPS["animal"])
    # A shoulder at the side, or hands or legs reaching in, are boxed as a person too.
    is_scrap = thing.width > 1.15 * thing.height or (thing.width < 0.3 and not _sides(layout, thing))
    return thing.top > EDGE and not (is_scrap and not (_sides(layout, thing) and _feet(layout, thing)))


def _is_a_close_up(layout: Layout, index: int) -> bool:
    return layout.by_label.get("person", [])[:1] == [index] and layout.things[index].size > FACE


def _at_least(size: float) -> Callable[[Layout, Thing], bool]:
    """A sliver at the photo's side shows little, however tall it is."""
    return lambda layout, thing: thing.size > size and (_sides(layout, thing) or thing.width > 0.2)


_OF_EACH_BOX: dict[str, Callable[[Layout, Thing], bool]] = {
    "speck": lambda _, thing: thing.size > SPECK or thing.chance == 1,
    "visible": lambda _, thing: thing.size > COLOR,
    "clear": _at_least(POSE),
    "large": _at_least(DETAIL),
    "big": _at_least(BIG),
    "close": _at_least(FACE),
    "framed": lambda _, thing: thing.size < 0.7,  # there is room around it
    "head": _head,
    "feet": _feet,
    "sides": _sides,
    "whole": lambda layout, thing: thing.top > EDGE and _feet(layout, thing) and _sides(layout, thing),
    "tall": lambda _, thing: thing.height > 1.3 * thing.width,
    "long": lambda _, thing: thing.width > 1.15 * thing.height,
    "aside": lambda layout, thing: thing.right < 0.5 * layout.width or thing.left > 0.5 * layout.width,
    "portrait": lambda layout, thing: not _feet(layout, thing),  # so the head is a good part of the box
    "low": lambda layout, thing: thing.top > 0.3 * layout.height,
    "high": lambda layout, thing: thing.bottom < 0.78 * layout.height,
    "thing": lambda _, thing: thing.label != "person" and has_a_singular(thing.label),
    "accompanied": lambda layout, thing: layout.are_several(layout.by_label[thing.label]),
    "alone": lambda layout, thing: len(layout.by_label[thing.label]) == 1,
    "unique": lambda layout, thing: len(GROUPS[general_noun(thing.label)] & layout.by_label.keys()) == 1,
}
# The relations that an object must not have.
_WITHOUT = {"idle": ("holding", "riding", "with"), "empty": ("under", "used by"), "unheld": ("used by",)}
_OF_THEM_ALL: dict[str, Callable[[Layout, Sequence[int]], bool]] = {
    "plural": Layout.are_several,
    "several": lambda layout, members: (
        layout.are_several(members) and is_countable([layout.things[i] for i in members])
    ),
    "plenty": lambda _, members: len(members) > 2,
    "few": lambda _, members: len(members) <= 4,
    "crowd": lambda _, members: len(members) > 4,
}
_OF_THE_SCENE: dict[str, Callable[[Layout], bool]] = {
    "shod": lambda layout: _NO_SHOES.isdisjoint(layout.by_label),
    "clothed": lambda layout: "surfboard" not in layout.by_label,
    "bareheaded": lambda layout: _HEADGEAR.isdisjoint(layout.by_label),
    "ground": lambda layout: any(
        each.sure and each.label in ON_THE_GROUND and _feet(layout, each) for each in layout.things
    ),
    "furnished": lambda layout: len(layout.sure_labels) > 2,
    "bare": lambda layout: not layout.sure_labels,
    # The photo shows the surroundings, and not only its objects.
    "open": lambda layout: all(thing.size < 0.82 for thing in layout.things),
    "wide": lambda layout: all(thing.size < 0.5 for thing in layout.things),
}
OF_THE_KIND = frozenset({"several", "plural", "plenty"})  # with these, a recipe is about all of its kind
_NEEDS = frozenset({*_OF_EACH_BOX, *_WITHOUT, *_OF_THEM_ALL, *_OF_THE_SCENE})


def are_met(
    needs: Sequence[str], layout: Layout, given_words: frozenset[str], members: Sequence[int]
) -> bool:
    foremost = members[:3] if "plenty" in needs else members  # of plenty, it is enough that these show

    def is_met(need: str) -> bool:
        if (
            need == "head"
            and "face" in given_words
            and all(_is_a_close_up(layout, index) for index in foremost)
        ):
            return True
        if need in _OF_EACH_BOX:
            return all(_OF_EACH_BOX[need](layout, layout.things[index]) for index in foremost)
        if need in _OF_THEM_ALL:
            return _OF_THEM_ALL[need](layout, members)
        if need in _OF_THE_SCENE:
            return _OF_THE_SCENE[need](layout)
        if need in _WITHOUT:
            return not any(layout.related(index, *_WITHOUT[need]) for index in members)
        is_there = need[1:] in given_words or not labels_of(need[1:]).isdisjoint(layout.by_label)
        return is_there if need[0] == "+" else not is_there

    return all(map(is_met, needs))
