"""The objects that stand in some relation to a subject, with a few relations that only recipes ask about."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from cgvqg.questions.checks.layout import FURNITURE, ON_THE_GROUND, TOUCHING, Layout, Thing
from cgvqg.questions.composing.recipes import Heading, covers

OTHERS_OF_A_KIND = 3


class Pairing(NamedTuple):
    other: int | None = None
    relation: str = ""


def pairings(layout: Layout, heading: Heading, subject: int) -> Iterator[Pairing]:
    if not heading.relations:
        yield Pairing()
        return
    known = layout.relations(subject)
    for label, alike in layout.by_label.items():
        if covers(heading.others, label) and subject not in alike:
            for other in alike[:OTHERS_OF_A_KIND]:
                if layout.things[other].sure:
                    found = (
                        relation
                        for relation in heading.relations
                        if known.get(other) == relation
                        or (relation in RELATIONS and RELATIONS[relation](layout, subject, other))
                    )
                    if relation := next(found, None):
                        yield Pairing(other, relation)


def is_only(layout: Layout, subject: int, pairing: Pairing) -> bool:
    """Whether nothing else stands so to the other object."""
    others = (index for index in range(len(layout.things)) if index != subject)
    return all(pairing not in layout.relations(index).items() for index in others)


def _with_its_kind(layout: Layout, subject: int) -> list[Thing]:
    return [layout.things[index] for index in layout.by_label[layout.things[subject].label]]


def _are_apart(layout: Layout, subject: int, other: int) -> bool:
    return layout.relations(subject).get(other) not in TOUCHING


def _are_near(layout: Layout, subject: int, other: int) -> bool:
    this, that = layout.things[subject], layout.things[other]
    is_inside = max(this.share_in(that), that.share_in(this)) > 0.6 and {this.label, that.label} - FURNITURE
    is_close = this.gap(that) < 0.5 * min(this.size, that.size)
    return is_close and not is_inside and _are_apart(layout, subject, other)


def _is_beside_a_larger(layout: Layout, subject: int, other: int) -> bool:
    """One places a cup by the table, and not the table by a cup."""
    this, that = layout.things[subject], layout.things[other]
    is_placed = this.share_in(that) < 0.6 and this.gap(that) < 1.5 * that.size and this.size < 1.2 * that.size
    return is_placed and _are_apart(layout, subject, other)


def _lie_to_one_side(layout: Layout, subject: int, other: int) -> bool:
    """All of the subject's kind lie the same way from the other object."""
    that = layout.things[other]
    these = _with_its_kind(layout, subject)
    ways = (
        all(this.x < that.left for this in these),
        all(this.x > that.right for this in these),
        all(this.y < that.top for this in these),
        all(this.y > that.bottom for this in these),
    )
    return any(ways) and all(_are_apart(layout, index, other) for index in layout.by_label[these[0].label])


def _flank(layout: Layout, subject: int, other: int) -> bool:
    """Some of the subject's kind are plainly left of the other object, and the rest plainly right."""
    that = layout.things[other]
    these = _with_its_kind(layout, subject)
    left, right = sum(this.x < that.left for this in these), sum(this.x > that.right for this in these)
    return 0 < left < len(these) == left + right


def _differ_in_depth(layout: Layout, subject: int, other: int) -> bool:
    """Of two things on the ground, the one that stands lower in the picture is nearer."""
    this, that = layout.things[subject], layout.things[other]
    differ = {this.label, that.label} <= ON_THE_GROUND and abs(this.bottom - that.bottom) > 0.15
    return differ and _are_apart(layout, subject, other)


RELATIONS: dict[str, Callable[[Layout, int, int], bool]] = {
    "anywhere": lambda layout, _, other: layout.by_label[layout.things[other].label][0] == other,
    "beside a larger": _is_beside_a_larger,
    "overlapping": lambda layout, subject, other: layout.things[subject].gap(layout.things[other]) == 0,
    "inside": lambda layout, subject, other: layout.things[subject].share_in(layout.things[other]) > 0.9,
    "near": _are_near,
    "to one side of": _lie_to_one_side,
    "on both sides of": _flank,
    "nearer or farther": _differ_in_depth,
}
