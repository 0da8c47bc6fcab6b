"""Calling a person anything else is the worst mistake, so either model's suspicion of one is enough."""

from collections.abc import Sequence

from cgvqg.scene.naming import Namer
from cgvqg.scene.regions import SCENE, Looks, Region
from cgvqg.scene.things import SURE, Detection, Thing
from cgvqg.scene.vocabulary import ANIMAL, PERSON

# What the detector takes for people, and what people are taken for. Their clothes are no rivals.
PERSON_LIKE = (ANIMAL, "toy", "sculpture", "artwork", "figurine", "mannequin")


class PeopleGuard:
    def __init__(self, namer: Namer, looks: Looks, detections: Sequence[Detection]) -> None:
        self._namer, self._looks = namer, looks
        self._people = [each for each in detections if each.name.is_a(PERSON)]

    def doubts_box(self, thing: Thing) -> bool:
        """For a thing that the detector found."""
        if thing.name.is_a(PERSON):
            return False
        is_unsure, box = thing.confidence < SURE, thing.box
        if is_unsure and any(each.score > 0.5 and each.box.overlap(box) > 0.6 for each in self._people):
            return True
        lead = self._lead(Region("box", box), thing)
        if not thing.name.is_a(ANIMAL):
            return is_unsure and box.area > 0.1 and lead > 0
        # A pet in someone's arms looks a little like a person, but then the person is found beside it.
        has_an_owner = any(each.score > 0.9 and each.box.overlap(box) < 0.6 for each in self._people)
        is_telling = box.area > 0.03 or any(each.box.overlap(box) > 0.3 for each in self._people)
        return is_telling and lead > -0.5 and (is_unsure or not has_an_owner)

    def doubts_subject(self, thing: Thing) -> bool:
        """For what the whole photo is of, in a box that the detector did not give that name."""
        person, box = self._namer.vocabulary[PERSON], thing.box
        suspicion = min(
            self._namer.shares(self._looks[x].cosines)[person] for x in (SCENE, Region("box", box))
        )
        near = [
            x.box for x in self._people if x.score > 0.5 and x.box.share_in(box) + box.share_in(x.box) > 0.7
        ]
        if suspicion > 0.2 or self._lead(SCENE, thing) > 0 or (near and thing.name.is_a("clothing")):
            return True
        is_beyond_doubt = thing.name.is_a(*PERSON_LIKE) and thing.confidence > SURE and suspicion < 0.005
        return not is_beyond_doubt and any(0.25 < each.area / box.area < 2 for each in near)

    def _lead(self, region: Region, thing: Thing) -> float:
        """How much more the region is like a person than like the thing."""
        cosines = self._looks[region].cosines
        return self._namer.best(cosines, (PERSON,)) - self._namer.best(cosines, (thing.name.word,))
