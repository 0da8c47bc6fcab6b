"""Settle which things a photo holds, from the detector's boxes and the image tower's names."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np

from cgvqg.arrays import Array, softmax
from cgvqg.scene.calibration import Evidence, chance, log_odds
from cgvqg.scene.geometry import Box
from cgvqg.scene.naming import Namer, Shares
from cgvqg.scene.regions import SCENE, WHOLE, Looks, Region
from cgvqg.scene.things import Thing
from cgvqg.scene.vocabulary import NOTHING, OBJECT, PERSON, PLACE, STUFF, Name

BOXLESS = (PLACE, STUFF, NOTHING)
NAMED = 0.4  # the share that a name needs
LISTED = 0.3  # the chance that a thing needs. Below it, a detection is a doubt.
DOUBTED = 0.08  # the share of its family under which the detector's label is not taken for granted
LEAD, LEAD_IN_FAMILY = 3.5, 0.7  # logits by which a name must beat the detector's label
BOTH = 0.65  # the weight of the box and of the whole photo, which are partly the same evidence
MOST_EXAMINED = 32
SAME_THING = 0.7  # overlap
LEAST_AREA_TO_RENAME = 0.012  # a smaller box takes the name of its neighbor or its content
LEAST_LOGIT = 9.5  # a photo that is less like every name than this is of none
CELLS = 7  # a side, in the search for the subject's box
HEAT = 7.0  # logits from the cell that is least like the subject to the one that is most
BANDS = [Region("sky"), Region("middle"), Region("ground")]
# What the detector takes for people, and what people are taken for. Their clothes are no rivals.
PERSON_LIKE = ("animal", "toy", "sculpture", "artwork", "figurine", "mannequin")


@dataclass(frozen=True)
class Detection:
    name: Name
    score: float
    box: Box

    def as_thing(self, confidence: float) -> Thing:
        return Thing(dict.fromkeys(self.name.lineage, confidence), self.box, self.name.coco)


def examined(detections: Sequence[Detection]) -> list[Detection]:
    """Those that may be things, and so are worth a look."""
    return [each for each in detections if each.score >= 0.5][:MOST_EXAMINED]


class Finder:
    def __init__(self, namer: Namer, looks: Looks, detections: Sequence[Detection]) -> None:
        self._examined = examined(detections)
        self._namer, self._looks, self._detections = namer, looks, detections
        self._whole = looks[SCENE].cosines

    def evidence(self, detection: Detection) -> Evidence:
        """For the detector's label: its own score, and how the image tower ranks it."""
        own = (detection.name.word,)
        is_person = detection.name.is_a(PERSON)
        rivals = (PERSON_LIKE, ()) if is_person else ((), (*own, PERSON, *BOXLESS))
        in_box, in_photo = (
            min(self._namer.best(cosines, own) - self._namer.best(cosines, *rivals), 3)
            for cosines in (self._looks[Region("box", detection.box)].cosines, self._whole)
        )
        size = detection.box.area**0.5
        return {
            "bias": 1.0,
            "score": log_odds(detection.score),
            "size": math.log(size),
            "in the box": in_box,
            "in the box, by size": in_box * size,
            "in the photo": in_photo,
            "in the photo, by size": in_photo * size,
            f"label {detection.name.coco}": 1.0,
        }

    def things(self) -> tuple[list[Thing], Thing | None, list[Thing]]:
        """The things, surest first; the subject among them; and the doubts."""
        named = [self._named(each) for each in self._examined]
        subject = self._subject(named)
        if subject and subject.box not in [thing.box for thing in named]:
            named.append(subject)
        things: list[Thing] = []
        doubts = [
            each.as_thing(each.score * LISTED) for each in self._detections if each not in self._examined
        ]
        named = [subject if subject and subject.box == thing.box else thing for thing in named]
        for thing in sorted(named, key=lambda x: (not x.name.is_a(PERSON), x is not subject, -x.confidence)):
            if not any(_is_same(thing, other) for other in things):
                (things if thing is subject or thing.confidence >= LISTED else doubts).append(thing)
        doubts = [doubt for doubt in doubts if not any(_is_same(doubt, thing) for thing in things)]
        return sorted(things, key=lambda x: -x.confidence), subject if subject in things else None, doubts

    def surroundings(self) -> list[Thing]:
        """The place, if the photo shows one, and the stuff in each band of it."""
        vocabulary, found = self._namer.vocabulary, {}
        places = self._namer.shares(self._whole, (PLACE,))
        if place := places.narrowest(NAMED):
            lead = self._namer.best(self._whole, (PLACE,)) - self._namer.best(self._whole)
            evidence = {"bias": 1.0, "lead": lead}
            found[place] = Thing(
                {x: chance("place", evidence | {"share": log_odds(places[x])}) for x in place.lineage},
                evidence=evidence | {"share": log_odds(places[place])},
            )
        for band in BANDS:
            cosines = self._looks[band].cosines
            shares = self._namer.shares(cosines, (STUFF,))
            if stuff := shares.narrowest(NAMED, vocabulary[STUFF]):
                lead = self._namer.best(cosines, (STUFF,)) - self._namer.best(cosines)
                evidence = {"bias": 1.0, "lead": lead, "share": log_odds(shares[stuff])}
                thing = Thing(dict.fromkeys(stuff.lineage, chance("stuff", evidence)), evidence=evidence)
                found[stuff] = max(thing, found.get(stuff, thing), key=lambda x: x.confidence)
        return list(found.values())

    @cached_property
    def _shares(self) -> Shares:
        """Beside a person who was found, the subject is what else the photo is of."""
        has_people = any(each.name.is_a(PERSON) and each.score > 0.9 for each in self._detections)
        return self._namer.shares(self._whole, without=(PERSON,) * has_people)

    def _named(self, detection: Detection) -> Thing:
        """Under the detector's label, unless the image tower has a better name."""
        thing = detection.as_thing(chance("detection", self.evidence(detection)))
        label, box = detection.name, detection.box
        if label.is_a(PERSON) or box.area < LEAST_AREA_TO_RENAME:
            return thing
        # The detector is consistent in its mistakes, so the boxes that share a label speak for each other.
        alike = [x.box for x in self._examined if x.name is label]
        together = np.average([self._cosines(x) for x in alike], axis=0, weights=[x.area for x in alike])
        both = BOTH * (together + self._whole)
        # Within its family, a box is not mistaken for its neighbor or its content, so a small lead will do.
        family = label.lineage[-2] if label.is_a(OBJECT) else label.lineage[-1]
        rivals = [(both, [self._whole], family, LEAD_IN_FAMILY)]
        if "holds" not in label.knows:
            rivals.append((self._cosines(box), [], label.lineage[-1], LEAD))
        for cosines, also, among, least_lead in rivals:
            shares = self._namer.shares(cosines, (among.word,))
            name = shares.narrowest(NAMED) or among
            other = self._thing("renaming", name.everyday, shares, cosines, box, detection.score)
            if label.is_a(other.name.word):
                if among is family and shares[label] < DOUBTED:  # it is of that kind, but hardly this one
                    thing = replace(thing, chances={**thing.chances, label: min(thing.confidence, 0.6)})
            elif name.is_a(label.word):  # a duck is a bird
                is_sure = other.confidence > 0.85 and box.area > 0.03
                return replace(thing, chances=_merged(other, thing)) if is_sure else thing
            elif max(self._lead(x, other.name, label) for x in (cosines, *also)) > least_lead:
                # With no name of its own for the box, the tower only casts doubt on the detector's.
                if other.name.role and not other.name.is_a("animal"):
                    return replace(thing, chances={x: min(p, 0.6) for x, p in thing.chances.items()})
                return replace(other, detected_as=label.coco if name.is_a("animal") else "")
        return thing

    def _cosines(self, box: Box) -> Array:
        return self._looks[Region("box", box)].cosines

    def _lead(self, cosines: Array, name: Name, over: Name) -> float:
        return self._namer.best(cosines, (name.word,)) - self._namer.best(cosines, (over.word,))

    def _thing(
        self, model: str, name: Name, shares: Shares, cosines: Array, box: Box, most: float = 1.0
    ) -> Thing:
        evidence = {"bias": 1.0, "logit": self._namer.best(cosines, (name.word,)) - LEAST_LOGIT}
        chances = {x: chance(model, evidence | {"share": log_odds(shares[x])}) for x in name.lineage}
        evidence["share"] = log_odds(shares[name])
        return Thing({x: min(p, most) for x, p in chances.items()}, box, evidence=evidence)

    def _subject(self, named: Sequence[Thing]) -> Thing | None:
        """What the whole photo is of, in the box of a detection if one fits."""
        name = self._shares.narrowest(NAMED)
        if not name or name.is_a(PERSON, *BOXLESS) or self._namer.best(self._whole) < LEAST_LOGIT:
            return None
        name = name.everyday
        subject = self._thing("subject", name, self._shares, self._whole, WHOLE)
        if alike := [
            x for x in named if x.name.may_be(name) and x.confidence >= LISTED and x.box.area > 0.01
        ]:
            found = max(alike, key=lambda x: x.box.area * x.confidence)
            narrower, wider = (subject, found) if name.is_a(found.name.word) else (found, subject)
            return replace(found, chances=_merged(narrower, wider), evidence=narrower.evidence)
        if not name.kind:
            return None  # "an object", which could be anywhere
        subject = replace(subject, box=self._box_of(name))
        return None if self._may_be_a_person(subject) else subject

    def _box_of(self, name: Name) -> Box:
        """Around the cells that look most like it, or a detection of any label that covers much the same."""
        if traces := [each for each in self._detections if each.name.may_be(name) and each.box.area > 0.003]:
            return traces[0].box
        steps = product(range(CELLS), repeat=2)
        cells = [Box(x / CELLS, y / CELLS, (x + 1) / CELLS, (y + 1) / CELLS) for y, x in steps]
        self._looks.prepare(Region("cell", cell) for cell in cells)
        heat = np.array(
            [self._namer.best(self._looks[Region("cell", x)].cosines, (name.word,)) for x in cells]
        )
        weights = softmax(HEAT * heat / max(np.ptp(heat), 3))
        centres = np.array([(cell.x, cell.y) for cell in cells])
        centre = np.average(centres, axis=0, weights=weights)
        reach = 1.6 * np.sqrt(np.average((centres - centre) ** 2, axis=0, weights=weights)) + 0.25 / CELLS
        around = Box(*np.clip([*(centre - reach), *(centre + reach)], 0, 1).tolist())
        boxes = [each.box for each in self._detections if each.box.overlap(around) > 0.45]
        return max(boxes, key=around.overlap, default=around)

    def _may_be_a_person(self, thing: Thing) -> bool:
        """Calling a person anything else is the worst mistake, so either model's suspicion is enough."""
        person = self._namer.vocabulary[PERSON]
        regions = (SCENE, Region("box", thing.box))
        suspicion = min(self._namer.shares(self._looks[region].cosines)[person] for region in regions)
        people = [
            x
            for x in self._examined
            if x.name is person and x.box.share_in(thing.box) + thing.box.share_in(x.box) > 0.7
        ]
        if people and thing.name.is_a("clothing"):
            return True  # what they wear is a fact about them
        scores = [x.score for x in people if 0.25 < x.box.area / thing.box.area < 2]
        is_beyond_doubt = thing.name.is_a(*PERSON_LIKE) and thing.confidence > 0.85 and suspicion < 0.005
        return suspicion > 0.2 or (max(scores, default=0) > 0.5 and not is_beyond_doubt)


def _merged(narrower: Thing, wider: Thing) -> dict[Name, float]:
    return {name: max(p, wider.chances.get(name, 0)) for name, p in narrower.chances.items()}


def _is_same(thing: Thing, kept: Thing) -> bool:
    """One thing boxed twice, or under two names."""
    overlap = thing.box.overlap(kept.box)
    if thing.name.may_be(kept.name):
        return overlap > SAME_THING or (not thing.detected_as and thing.box.share_in(kept.box) > 0.9)
    is_alike = thing.name.lineage[-1] is kept.name.lineage[-1] or kept.name.is_a(PERSON)
    return overlap > (0.8 if is_alike else 0.95)
