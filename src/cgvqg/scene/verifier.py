"""Check each of the detector's labels against the image tower."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cgvqg.arrays import Array
from cgvqg.scene.calibration import Evidence, chance, log_odds
from cgvqg.scene.geometry import Box
from cgvqg.scene.naming import LEAST_LOGIT, NAMED, Namer, Shares
from cgvqg.scene.people import PERSON_LIKE
from cgvqg.scene.regions import SCENE, Looks, Region
from cgvqg.scene.things import SURE, Detection, Thing
from cgvqg.scene.vocabulary import ANIMAL, BOXLESS, OBJECT, PERSON, Name

RULED_OUT = 0.05  # the share of its family under which the detector's label is not believed
LEAD, LEAD_IN_FAMILY = 3.5, 0.7  # logits by which a name must beat the detector's label
BOTH = 0.65  # the weight of the box and of the whole photo, which are partly the same evidence
SMALL = 0.15  # of the photo: where the models differ on a smaller animal, the tower takes a closer look
LEAST_AREA_TO_RENAME = 0.012  # a smaller box takes the name of its neighbor or its content


class Verifier:
    def __init__(self, namer: Namer, looks: Looks, examined: Sequence[Detection]) -> None:
        self._namer, self._looks, self._examined = namer, looks, examined
        self._whole = looks[SCENE].cosines
        # Beside a person who was found, the photo is of whatever else it shows.
        has_people = any(each.name.is_a(PERSON) and each.score > 0.9 for each in examined)
        self.shares = namer.shares(self._whole, without=(PERSON,) * has_people)

    def evidence(self, detection: Detection) -> Evidence:
        """For the detector's label: its own score, the box head's, and how the image tower ranks it."""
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
            # The box head misses much that is unlike COCO's photos, so its silence counts for little.
            "support": log_odds(max(detection.support, 0.2)),
            "size": math.log(size),
            "size, in a thumbnail": math.log(size) * self._looks.is_thumbnail,
            "in the box": in_box,
            "in the box, by size": in_box * size,
            "in the photo": in_photo,
            "in the photo, by size": in_photo * size,
            f"label {detection.name.coco}": 1.0,
        }

    def verified(self, detection: Detection) -> Thing:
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
            return replace(thing, chances=merged(other, thing)) if is_sure else thing
        if not label.may_be(other.name) and self._overrules(other.name, label, together):
            return replace(other, chances=merged(other, thing)) if other.detected_as else other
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
        return min(leads) > LEAD_IN_FAMILY and self.shares[name] > 0.6 and not is_a_neighbor

    def _after_a_close_up(self, detection: Detection, thing: Thing, box: Box) -> Thing:
        shares = self._namer.shares(self._looks.close_up(box), (ANIMAL,))
        name = (shares.narrowest(NAMED) or detection.name.lineage[-1]).everyday
        if name.is_a(detection.name.word):
            return thing
        chances = named_by_shares("subject", name, shares, {}).chances
        return replace(thing, chances={x: min(p, thing.confidence) for x, p in chances.items()})

    def _renamed(self, detection: Detection, cosines: Array, among: Name) -> Thing:
        shares = self._namer.shares(cosines, (among.word,))
        name = (shares.narrowest(NAMED) or among).everyday
        evidence = {
            "logit": self._namer.best(cosines, (name.word,)) - LEAST_LOGIT,
            "animal": name.is_a(ANIMAL),
        }
        thing = named_by_shares("renaming", name, shares, evidence)
        # It is no less sure than the whole photo is of that name, and no surer than that there is a thing.
        chances = merged(thing, named_by_shares("subject", name, self.shares, {}))
        chances = {x: min(p, detection.score) for x, p in chances.items()}
        counted = detection.name.coco if name.is_a(ANIMAL) else ""
        return replace(thing, chances=chances, box=detection.box, detected_as=counted)

    def _cosines(self, box: Box) -> Array:
        return self._looks[Region("box", box)].cosines

    def _lead(self, cosines: Array, name: Name, over: Name) -> float:
        return self._namer.best(cosines, (name.word,)) - self._namer.best(cosines, (over.word,))


def named_by_shares(model: str, name: Name, shares: Shares, evidence: Evidence) -> Thing:
    def of(each: Name) -> Evidence:
        return {"bias": 1.0, "share": log_odds(shares[each]), **evidence}

    return Thing({each: chance(model, of(each)) for each in name.lineage}, evidence=of(name))


def merged(narrower: Thing, wider: Thing) -> dict[Name, float]:
    return {name: max(p, wider.chances.get(name, 0)) for name, p in narrower.chances.items()}
