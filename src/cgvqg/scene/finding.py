"""Settle which things a photo holds, from the detector's boxes and the image tower's names."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from cgvqg.arrays import softmax
from cgvqg.scene.calibration import chance, log_odds
from cgvqg.scene.geometry import Box
from cgvqg.scene.naming import LEAST_LOGIT, NAMED, Namer
from cgvqg.scene.people import PeopleGuard
from cgvqg.scene.regions import SCENE, Looks, Region
from cgvqg.scene.things import SURE, Detection, Thing
from cgvqg.scene.verifier import Verifier, merged, named_by_shares
from cgvqg.scene.vocabulary import BOXLESS, OBJECT, PERSON, PLACE, STUFF, Name

LISTED = 0.2  # the chance that a thing needs. Below it, a detection is a doubt.
MOST_EXAMINED = 32
SAME_THING = 0.7  # overlap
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
        self.verifier = Verifier(namer, looks, self._examined)
        self._guard = PeopleGuard(namer, looks, detections)
        self._whole = looks[SCENE].cosines

    def things(self) -> tuple[list[Thing], Thing | None, list[Thing]]:
        """The things, surest first; the subject among them; and the doubts."""
        named = [self.verifier.verified(each) for each in self._examined]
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

    def _subject(self, named: Sequence[Thing]) -> Thing | None:
        """What the whole photo is of, in the box of a detection if one fits."""
        name = self.verifier.shares.narrowest(NAMED)
        if not name or name.is_a(PERSON, *BOXLESS) or self._namer.best(self._whole) < LEAST_LOGIT:
            return None
        name = name.everyday
        subject = named_by_shares("subject", name, self.verifier.shares, {})
        if alike := [
            x for x in named if x.name.may_be(name) and x.confidence >= LISTED and x.box.area > 0.01
        ]:
            found = max(alike, key=lambda x: x.box.area * x.confidence)
            narrower, wider = (subject, found) if name.is_a(found.name.word) else (found, subject)
            subject = replace(found, chances=merged(narrower, wider), evidence=narrower.evidence)
            return found if self._guard.doubts_box(subject) else subject
        if not name.kind:
            return None  # "an object", which could be anywhere
        # A sure thing keeps its box, and so does the cup that the coffee is in.
        holders = [
            x for x in named if "holds" in x.name.knows and not name.is_a(OBJECT) and x.confidence > 0.5
        ]
        taken = [x.box for x in named if x.confidence > SURE or x in holders]
        subject = replace(subject, box=self._box_of(name, taken))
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
