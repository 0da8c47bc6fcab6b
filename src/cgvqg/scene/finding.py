"""Settle which things a photo holds, from the detector's boxes and the image tower's names."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import product

import numpy as np

from cgvqg.arrays import Array, softmax
from cgvqg.scene.calibration import Evidence, chance, log_odds
from cgvqg.scene.geometry import Box
from cgvqg.scene.naming import Namer, Shares
from cgvqg.scene.people import PERSON_LIKE, PeopleGuard
from cgvqg.scene.regions import SCENE, Looks, Region
from cgvqg.scene.things import SURE, Detection, Thing
from cgvqg.scene.vocabulary import ANIMAL, NOTHING, OBJECT, PERSON, PLACE, STUFF, Name

BOXLESS = (PLACE, STUFF, NOTHING)
NAMED = 0.4  # the share that a name needs
LISTED = 0.25  # the chance that a thing needs. Below it, a detection is a doubt.
RULED_OUT = 0.05  # the share of its family under which the detector's label is not believed
LEAD, LEAD_IN_FAMILY = 3.5, 0.7  # logits by which a name must beat the detector's label
BOTH = 0.65  # the weight of the box and of the whole photo, which are partly the same evidence
SMALL = 0.15  # of the photo: where the models differ on a smaller animal, the tower takes a closer look
MOST_EXAMINED = 32
SAME_THING = 0.7  # overlap
LEAST_AREA_TO_RENAME = 0.012  # a smaller box takes the name of its neighbor or its content
LEAST_LOGIT = 9.5  # a photo that is less like every name than this is of none
CELLS = 7  # a side, in the search for the subject's box
HEAT = 7.0  # logits from the cell that is least like the subject to the one that is most
BANDS = [Region("sky"), Region("middle"), Region("ground")]


def examined(detections: Sequence[Detection]) -> list[Detection]:
    """Those that may be things, and so are worth a look."""
    return [each for each in detections if each.score >= 0.5][:MOST_EXAMINED]


class Finder:
    def __init__(self, namer: Namer, looks: Looks, detections: Sequence[Detection]) -> None:
        self._examined = examined(detections)
        self._namer, self._looks, self._detections = namer, looks, detections
        self._guard = PeopleGuard(namer, looks, detections)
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
        suspect = [thing for thing in named if self._guard.doubts_box(thing)]
        named = [thing for thing in named if thing not in suspect]
        subject = self._subject(named)
        if subject and subject.box not in [thing.box for thing in named]:
            named.append(subject)
        things: list[Thing] = []
        doubts = [
            each.as_thing(each.score * LISTED) for each in self._detections if each not in self._examined
        ]
        doubts += [replace(thing, chances=dict.fromkeys(thing.chances, LISTED)) for thing in suspect]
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
        """Under the detector's label, unless the image tower has a better name or rules that one out."""
        thing = detection.as_thing(chance("detection", self.evidence(detection)))
        label = detection.name
        # The detector is consistent in its mistakes, so the boxes that share a label are judged together.
        alike = [x.box for x in self._examined if x.name is label and x.box.area > LEAST_AREA_TO_RENAME]
        if label.is_a(PERSON) or not alike:
            return thing
        together = np.average([self._cosines(x) for x in alike], axis=0, weights=[x.area for x in alike])
        # Within its family, a box is not mistaken for its neighbor or its content, and the photo can help.
        family = label.lineage[-2] if label.is_a(OBJECT) else label.lineage[-1]
        both = BOTH * (together + self._whole)
        other = self._renamed(detection, both, family)
        largest = max(alike, key=lambda box: box.area)
        if (
            label.is_a(ANIMAL)
            and not other.name.is_a(label.word)
            and largest.area < SMALL
            and other.confidence < SURE
        ):
            return self._after_a_close_up(detection, thing, largest)
        if other.name.is_a(label.word) and other.name is not label:  # a duck is a bird
            is_sure = other.confidence > SURE and detection.box.area > 0.03
            return replace(thing, chances=_merged(other, thing)) if is_sure else thing
        if not label.may_be(other.name) and self._overrules(other.name, label, together):
            return replace(other, chances=_merged(other, thing)) if other.detected_as else other
        if "holds" not in label.knows and detection.box.area > LEAST_AREA_TO_RENAME:
            alone = self._cosines(detection.box)
            other = self._renamed(detection, alone, label.lineage[-1])
            if (
                not other.name.role
                and not other.name.may_be(label)
                and self._lead(alone, other.name, label) > LEAD
            ):
                return other
        if max(self._namer.shares(x, (family.word,))[label] for x in (together, both)) < RULED_OUT:
            if family.role == "group":
                return Thing(dict.fromkeys(family.lineage, thing.confidence * 0.8), thing.box)
            return detection.as_thing(thing.confidence * 0.8)
        return thing

    def _overrules(self, name: Name, label: Name, in_box: Array) -> bool:
        """The tower is the better judge of animals. Of other things, only where the photo is of them."""
        leads = [self._lead(cosines, name, label) for cosines in (in_box, self._whole)]
        if label.is_a(ANIMAL):
            return max(leads) > LEAD_IN_FAMILY
        is_a_neighbor = any(each.name.may_be(name) and each.score > 0.9 for each in self._examined)
        return min(leads) > LEAD_IN_FAMILY and self._shares[name] > 0.6 and not is_a_neighbor

    def _after_a_close_up(self, detection: Detection, thing: Thing, box: Box) -> Thing:
        shares = self._namer.shares(self._looks.close_up(box), (ANIMAL,))
        name = (shares.narrowest(NAMED) or detection.name.lineage[-1]).everyday
        if name.is_a(detection.name.word):
            return thing
        chances = _thing("subject", name, shares, {}).chances
        return replace(thing, chances={x: min(p, thing.confidence) for x, p in chances.items()})

    def _renamed(self, detection: Detection, cosines: Array, among: Name) -> Thing:
        shares = self._namer.shares(cosines, (among.word,))
        name = (shares.narrowest(NAMED) or among).everyday
        evidence = {
            "logit": self._namer.best(cosines, (name.word,)) - LEAST_LOGIT,
            "animal": name.is_a(ANIMAL),
        }
        thing = _thing("renaming", name, shares, evidence)
        # It is no less sure than the whole photo is of that name, and no surer than that there is a thing.
        chances = _merged(thing, _thing("subject", name, self._shares, {}))
        chances = {x: min(p, detection.score) for x, p in chances.items()}
        counted = detection.name.coco if name.is_a(ANIMAL) else ""
        return replace(thing, chances=chances, box=detection.box, detected_as=counted)

    def _cosines(self, box: Box) -> Array:
        return self._looks[Region("box", box)].cosines

    def _lead(self, cosines: Array, name: Name, over: Name) -> float:
        return self._namer.best(cosines, (name.word,)) - self._namer.best(cosines, (over.word,))

    def _subject(self, named: Sequence[Thing]) -> Thing | None:
        """What the whole photo is of, in the box of a detection if one fits."""
        name = self._shares.narrowest(NAMED)
        if not name or name.is_a(PERSON, *BOXLESS) or self._namer.best(self._whole) < LEAST_LOGIT:
            return None
        name = name.everyday
        subject = _thing("subject", name, self._shares, {})
        if alike := [
            x for x in named if x.name.may_be(name) and x.confidence >= LISTED and x.box.area > 0.01
        ]:
            found = max(alike, key=lambda x: x.box.area * x.confidence)
            narrower, wider = (subject, found) if name.is_a(found.name.word) else (found, subject)
            return replace(found, chances=_merged(narrower, wider), evidence=subject.evidence)
        if not name.kind:
            return None  # "an object", which could be anywhere
        subject = replace(subject, box=self._box_of(name, [x.box for x in named if x.confidence > SURE]))
        return None if self._guard.doubts_subject(subject) else subject

    def _box_of(self, name: Name, taken: Sequence[Box]) -> Box:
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
        boxes = [
            each.box for each in self._detections if each.box.overlap(around) > 0.45 and each.box not in taken
        ]
        return max(boxes, key=around.overlap, default=around)


def _thing(model: str, name: Name, shares: Shares, evidence: Evidence) -> Thing:
    def of(each: Name) -> Evidence:
        return {"bias": 1.0, "share": log_odds(shares[each]), **evidence}

    return Thing({each: chance(model, of(each)) for each in name.lineage}, evidence=of(name))


def _merged(narrower: Thing, wider: Thing) -> dict[Name, float]:
    return {name: max(p, wider.chances.get(name, 0)) for name, p in narrower.chances.items()}


def _is_same(thing: Thing, kept: Thing) -> bool:
    """One thing boxed twice, or under two names."""
    if thing.box.right < kept.box.left or kept.box.right < thing.box.left:
        return False
    overlap = thing.box.overlap(kept.box)
    if thing.name.may_be(kept.name):
        # Creatures stand in front of each other, but a clock within a clock is its face.
        is_a_part = not thing.detected_as or (thing.name.is_a(OBJECT) and overlap > 0.3)
        return overlap > SAME_THING or (
            is_a_part and max(thing.box.share_in(kept.box), kept.box.share_in(thing.box)) > 0.93
        )
    is_alike = thing.name.lineage[-1] is kept.name.lineage[-1] or kept.name.is_a(PERSON)
    return overlap > (0.8 if is_alike else 0.95)
