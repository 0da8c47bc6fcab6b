"""A scene: the things in a photo, and how sure we are of each."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from cgvqg.scene.aspects import Aspect, bundled_aspects
from cgvqg.scene.calibration import Evidence, chance, log_odds
from cgvqg.scene.geometry import Box
from cgvqg.scene.naming import Namer, Shares
from cgvqg.scene.regions import SCENE, WHOLE, Looks, Region
from cgvqg.scene.values import value_chances
from cgvqg.scene.vocabulary import NOTHING, OBJECT, Name
from cgvqg.vision.tones import Tones

SURE = 0.85  # what a question may take for granted
SURE_OF_THE_SUBJECT = 0.8  # where the whole photo speaks for the name
SURE_OF_AN_OBJECT = 0.92  # which only the detector found: it sees chairs and bottles in any clutter


@dataclass(frozen=True, eq=False)
class Thing:
    chances: Mapping[Name, float]  # of its name, and of each kind above it
    box: Box = WHOLE
    detected_as: str = ""  # the label of its box, which is then known to hold one thing and not several
    label: str = ""  # a user's own spelling
    evidence: Evidence | None = None  # behind a name that the image tower gave it, for calibration

    @cached_property
    def name(self) -> Name:
        return next(iter(self.chances))

    @cached_property
    def confidence(self) -> float:
        return self.chances[self.name]

    @cached_property
    def sure_name(self) -> Name | None:
        """The narrowest name that a question may use for it."""
        least = (
            SURE_OF_THE_SUBJECT if self.evidence else SURE_OF_AN_OBJECT if self.name.is_a(OBJECT) else SURE
        )
        return next((name for name, p in self.chances.items() if p >= least and name.role != "hidden"), None)


@dataclass(frozen=True)
class Detection:
    name: Name
    score: float
    box: Box
    support: float = 0.0  # the box head's chance of the same thing

    def as_thing(self, confidence: float) -> Thing:
        return Thing(dict.fromkeys(self.name.lineage, confidence), self.box, self.name.coco)


@dataclass(frozen=True, eq=False)
class Scene:
    looks: Looks
    namer: Namer
    tones: Tones
    things: Sequence[Thing]  # with a box, in the order of the row's objects
    subject: Thing | None = None  # what the photo is of, unless that is a person or a place
    surroundings: Sequence[Thing] = ()  # the place and the stuff, which have no box
    # Detections too weak to be things. They still forbid "the dog" beside one, and a no. None: not searched.
    doubts: Sequence[Thing] | None = None

    @cached_property
    def shares(self) -> Shares:
        """What the whole photo is of."""
        return self.namer.shares(self.looks[SCENE].cosines)

    @property
    def is_document(self) -> bool:
        return not self.things and self.shares[self.namer.vocabulary[NOTHING]] > 0.5

    @cached_property
    def is_outdoors(self) -> bool | None:
        shares = self.values(bundled_aspects()["setting"], SCENE)
        return True if shares["outdoors"] > 0.6 else False if shares["indoors"] > 0.6 else None

    def values(self, aspect: Aspect, region: Region, among: Sequence[str] = ()) -> dict[str, float]:
        """The chance of each of an aspect's values, or of those `among` them, and of none of them."""
        return value_chances(self.looks, self.namer.embeddings, aspect, region, among)

    def vouching_for(self, index: int) -> "Scene":
        """A thing that the user points at needs no second opinion."""
        doubted = self.things[index]
        sure = replace(
            doubted, chances={name: max(p, SURE_OF_AN_OBJECT) for name, p in doubted.chances.items()}
        )
        things = [sure if thing is doubted else thing for thing in self.things]
        return replace(self, things=things, subject=sure if self.subject is doubted else self.subject)

    def look_at(self, thing: Thing) -> Region:
        """Where a thing shows best. The whole photo's vector is the sharper one, if the photo is of it."""
        return SCENE if thing is self.subject and thing.box.area > 0.1 else Region("box", thing.box)

    def named(self, name: Name) -> list[Thing]:
        return [thing for thing in self.things if thing.name.is_a(name.word)]

    def has(self, kind: str) -> bool:
        return kind in self._kinds

    def rivals(self, name: Name, of: Sequence[Thing]) -> list[Thing]:
        """Whatever else, sure or not, the name might mean."""
        if name not in self._may_be:
            self._may_be[name] = [x for x in (*self.things, *(self.doubts or ())) if x.name.may_be(name)]
        return [x for x in self._may_be[name] if x not in of]

    @cached_property
    def _may_be(self) -> dict[Name, list[Thing]]:
        return {}

    @cached_property
    def _kinds(self) -> set[str]:
        sure = (thing.sure_name for thing in (*self.things, *self.surroundings))
        return {kind.word for name in sure if name for kind in name.lineage}

    def count_evidence(self, name: Name) -> Evidence | None:
        """Why the things of this name may be all that there are. None if they were not found one by one."""
        found = self.named(name)
        if not found or not all(thing.detected_as for thing in found):
            return None
        doubts = [thing.confidence for thing in self.rivals(name, found)]
        inside = (a.box.share_in(b.box) for a in found for b in found if a is not b)
        return {
            "bias": 1.0,
            "weakest": log_odds(min(thing.confidence for thing in found)),
            "smallest": math.log(min(thing.box.area for thing in found)),
            "count": math.log(len(found)),
            "doubt": max(doubts, default=0),
            "doubts": math.log1p(len(doubts)),
            "inside": max(inside, default=0),
            "clutter": math.log1p(len(self.things)),
            f"label {found[0].detected_as}": 1.0,
        }

    def count_chance(self, name: Name) -> float:
        """That there are just as many as were found. A user's boxes are taken to be complete."""
        evidence = self.count_evidence(name)
        if evidence is None:
            return 0.0
        return (
            chance("count", evidence)
            if self.doubts is not None
            else math.prod(x.confidence for x in self.named(name))
        )

    def absence_evidence(self, name: Name) -> Evidence | None:
        """Why there may be no such thing. None unless the detector looked for one, and saw no trace."""
        if self.doubts is None or not name.coco or self.rivals(name, ()):
            return None
        regions = [SCENE, *(Region("box", thing.box) for thing in self.things)]
        margins = [
            self.namer.best(cosines, (name.word,)) - self.namer.best(cosines)
            for cosines in (self.looks[region].cosines for region in regions)
        ]
        return {
            "bias": 1.0,
            "in the photo": margins[0],
            "in a box": max(margins),
            "clutter": math.log1p(len(self.things)),
            f"label {name.coco}": 1.0,
        }

    def absence_chance(self, name: Name) -> float:
        evidence = self.absence_evidence(name)
        return 0.0 if evidence is None else chance("absence", evidence)
