"""A photo's objects, and how each stands to the others."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from cgvqg.questions.english.nouns import coco_label, labels_of
from cgvqg.results.rows import DetectedObject

# A question may take an object for granted from this chance that it is there. The chances were fitted on
# photos that the detector had learned from, so on a user's they run high.
SURE = 0.92
LEAST_SIZE = 0.045  # and it needs this size: the root of its share of the photo
GLIMPSE = 0.2  # a detection with this score is no object, but may be a second of its kind


GRIPPED = labels_of(
    "tennis racket, baseball bat, toothbrush, hair drier"
)  # held whenever they touch a person
IN_HAND = labels_of("cell phone, remote, hot dog, donut, sandwich, banana, wine glass, frisbee, teddy bear")
BOARDS = labels_of("skateboard, surfboard, snowboard, skis")
MOUNTS = labels_of("horse, motorcycle, bicycle, elephant")
SEATS = labels_of("bed, couch, bench, chair")
BELONGINGS = BOARDS | labels_of(
    "frisbee, kite, baseball glove, backpack, handbag, suitcase, umbrella, laptop"
)
PETS = labels_of("cat, dog")
ON_THE_GROUND = labels_of("animal, vehicle, person, bench, fire hydrant") - {"bird", "cat", "airplane"}
FURNITURE = SEATS | {"dining table"}
TOUCHING = ("holding", "riding", "with", "wearing", "on", "used by", "under")
# As a user's label, these need not mean COCO's object of that name.
_TWO_MEANINGS = labels_of("bat, glove, meter, monitor, controller, scooter, pitcher, batter, player")
_BOXED_TWICE = labels_of("dining table, bed, couch, oven, sink, train, bus, pizza, cake, clock, keyboard")
_OFTEN_WRONG = labels_of(
    "broccoli, potted plant, dining table, bottle, bowl, book, car, person, cow, donut, keyboard"
)
_SELDOM_WRONG = labels_of(
    """tennis racket, skis, frisbee, toilet, skateboard, cat, baseball bat, toothbrush, suitcase, snowboard,
    parking meter, hot dog, giraffe, motorcycle, sink"""
)
_ALOFT = labels_of("clock, tv, microwave, kite, traffic light, airplane")
_NEVER_ON_A_TABLE = FURNITURE | labels_of("person, dog, oven, refrigerator, sink, tv, clock, umbrella, tie")


class Thing(NamedTuple):
    """Lengths are in units of the root of the photo's area, the same in both directions."""

    label: str
    score: float
    chance: float  # that the photo has such an object
    left: float
    top: float
    right: float
    bottom: float
    width: float
    height: float
    x: float  # the centre
    y: float
    size: float

    @property
    def sure(self) -> bool:
        return self.chance == 1 or (self.chance >= SURE and self.size >= LEAST_SIZE)

    def share_in(self, other: "Thing") -> float:
        across = min(self.right, other.right) - max(self.left, other.left)
        down = min(self.bottom, other.bottom) - max(self.top, other.top)
        return max(across, 0) * max(down, 0) / self.size**2

    def gap(self, other: "Thing") -> float:
        return max(
            self.left - other.right,
            other.left - self.right,
            self.top - other.bottom,
            other.top - self.bottom,
            0,
        )


class Layout:
    def __init__(
        self,
        objects: Sequence[DetectedObject],
        width: int,
        height: int,
        witness: Mapping[int, float],
        glimpses: Sequence[DetectedObject] = (),
    ) -> None:
        """`witness` has a second opinion on some of the objects, as a logit; infinity settles the matter.

        `glimpses` are detections too weak to be objects.
        """
        unit = (width * height) ** 0.5
        self.width: float = width / unit
        self.height: float = height / unit
        counts = Counter(each.label for each in objects)
        self.things = [
            _thing(each, unit, witness.get(index, 0), counts[each.label])
            for index, each in enumerate(objects)
        ]
        self.glimpses = [_thing(each, unit, 0, 1) for each in glimpses]
        # COCO's "tv" covers monitors, and at a desk "the TV" would be the wrong word.
        if any(thing.label in ("keyboard", "mouse", "laptop") for thing in self.things):
            self.things = [
                t._replace(chance=0.5) if t.label == "tv" and t.chance < 1 else t for t in self.things
            ]
        self.by_label: dict[str, list[int]] = {}  # the largest first
        for index in sorted(range(len(objects)), key=lambda index: -self.things[index].size):
            thing = self.things[index]
            alike = self.by_label.setdefault(thing.label, [])
            # The detector also boxes parts of a table or a bed.
            in_another = any(thing.share_in(self.things[other]) > 0.8 for other in alike)
            if not (in_another and thing.label in _BOXED_TWICE and thing.chance < 1):
                alike.append(index)
        self._relations: dict[int, dict[int, str]] = {}

    @cached_property
    def sure_labels(self) -> frozenset[str]:
        kinds = self.by_label.items()
        return frozenset(label for label, alike in kinds if any(self.things[index].sure for index in alike))

    def are_several(self, members: Iterable[int]) -> bool:
        """Whether at least two are plain. The detector often adds a weaker box to a lone object."""
        return sum(self.things[index].score > 0.9 for index in members) > 1

    def glimpsed_rivals(self, index: int) -> list[Thing]:
        """What may be others of the object's kind, and large enough to be taken for it."""
        this = self.things[index]
        alike = (each for each in self.glimpses if each.label == this.label and each.size > 0.35 * this.size)
        return [each for each in alike if max(each.share_in(this), this.share_in(each)) < 0.8]

    def relations(self, subject: int) -> dict[int, str]:
        """How the subject stands to each object of another kind, where the boxes leave little doubt."""
        if subject not in self._relations:
            this = self.things[subject]
            self._relations[subject] = {
                index: kind
                for index, other in enumerate(self.things)
                if other.label != this.label and (kind := self._relation(subject, this, other))
            }
        return self._relations[subject]

    def related(self, subject: int, *kinds: str) -> list[int]:
        return [index for index, kind in self.relations(subject).items() if kind in kinds]

    def _relation(self, subject: int, this: Thing, other: Thing) -> str | None:
        if this.label == "person":
            use = _use(this, other)
            # A thing between two people belongs to the one who covers more of it.
            if use in ("holding", "with", "wearing") and self._owner(other) != subject:
                return None
            if use:
                return use
        if _rests_on(this, other):
            return "on"
        if other.label == "person" and _use(other, this):
            return "used by"
        return "under" if _rests_on(other, this) else _direction(this, other)

    def _owner(self, thing: Thing) -> int:
        def claim(index: int) -> float:
            person = self.things[index]
            # A bystander behind the player also overlaps the racket, but is too small to hold it.
            return (thing.share_in(person) + 0.2 * (thing.gap(person) == 0)) * person.size

        return max(self.by_label["person"], key=claim)


def _thing(found: DetectedObject, unit: float, witness: float, alike: int) -> Thing:
    left, top, right, bottom = (edge / unit for edge in found.box)
    width, height = max(right - left, 1e-4), max(bottom - top, 1e-4)
    size = (width * height) ** 0.5
    place = left, top, right, bottom, width, height, (left + right) / 2, (top + bottom) / 2, size
    name = found.label.lower()
    return Thing(
        name if name in _TWO_MEANINGS else coco_label(name),
        found.score,
        _chance(found, witness, alike),
        *place,
    )


def _chance(found: DetectedObject, witness: float, alike: int) -> float:
    """A logistic regression on the detections of 3,400 training photos."""
    if found.score >= 1 or witness == math.inf:
        return 1
    odds = max(found.score, 1e-3) / (1.0005 - found.score)
    bias = -0.45 + 0.65 * (found.label in _SELDOM_WRONG) - 0.85 * (found.label in _OFTEN_WRONG)
    return 1 / (1 + math.exp(-bias - 0.56 * math.log(odds) - 0.65 * witness - 0.53 * math.log(alike)))


def _use(person: Thing, thing: Thing) -> str | None:
    if thing.gap(person) > 0.05 * person.size:
        return None
    label, inside = thing.label, thing.share_in(person)
    down = (thing.y - person.top) / person.height  # 0 at the head, 1 at the feet
    in_line = thing.left - 0.15 * person.width < person.x < thing.right + 0.15 * person.width
    if label in GRIPPED and thing.size < person.size * 0.9 and down < 0.92:
        return "holding"
    if label in IN_HAND and inside > 0.75 and down < 0.7 and thing.size < person.size * 0.6:
        return "holding"
    if label == "umbrella" and in_line and down < 0.25 and 0.5 < thing.width / person.width < 2.5:
        return "holding" if thing.size < 1.3 * person.size and person.size > 0.15 else None
    if label == "tie" and inside > 0.9:
        return "wearing"
    if (
        label in BOARDS
        and in_line
        and down > 0.8
        and thing.height < person.height
        and thing.size > 0.15 * person.size
    ):
        return "riding"
    astride = person.top < thing.top and thing.top + 0.3 * thing.height < person.bottom
    if label in MOUNTS and in_line and astride and person.bottom < thing.bottom - 0.07 * thing.height:
        return "riding" if 0.3 < person.size / thing.size < 1.6 else None
    if label in BELONGINGS and inside > 0.1 and 0.12 * person.size < thing.size < 1.3 * person.size:
        return "with"
    return None


def _rests_on(thing: Thing, base: Thing) -> bool:
    if base.label not in FURNITURE or thing.label in FURNITURE:
        return False
    inside = thing.share_in(base)
    if base.label == "dining table":
        return (
            thing.label not in _NEVER_ON_A_TABLE
            and inside > 0.4
            and base.top < thing.bottom < base.bottom + 0.02
        )
    if thing.label == "person":
        between = base.left < thing.x < base.right and thing.height < 1.6 * base.height
        return (
            base.label != "chair"
            and between
            and inside > 0.55
            and thing.bottom < base.bottom + 0.1 * base.height
        )
    return thing.label in PETS | {"teddy bear", "laptop", "bird"} and inside > 0.75 and thing.size < base.size


def _direction(this: Thing, other: Thing) -> str | None:
    """Where `this` is in the picture, seen from `other`."""
    if max(this.share_in(other), other.share_in(this)) > 0.35:
        return None
    smaller, larger = sorted((this.size, other.size))
    level = min(this.bottom, other.bottom) - max(this.top, other.top) > 0.4 * min(this.height, other.height)
    # Things side by side stand on the same ground line; one further away stands higher in the picture.
    abreast = abs(this.bottom - other.bottom) < 0.35 * max(this.height, other.height)
    if level and abreast and this.gap(other) < 0.5 * smaller and larger < 4 * smaller:
        return "next to"
    is_clear = this.right < other.left + 0.1 * smaller or this.left > other.right - 0.1 * smaller
    if is_clear and abs(this.x - other.x) > abs(this.y - other.y):
        return "to the left of" if this.x < other.x else "to the right of"
    # Higher in the picture is further away, unless it hangs or flies.
    is_aloft = this.label in _ALOFT and this.bottom < other.top and other.left < this.x < other.right
    return "above" if is_aloft else None
