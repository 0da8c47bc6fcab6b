"""Calling a person anything else is the worst mistake, so either model's suspicion of one is enough."""

from collections.abc import Sequence

from cgvqg.scene.geometry import Box
from cgvqg.scene.naming import Namer
from cgvqg.scene.regions import SCENE, Looks, Region
from cgvqg.scene.things import SURE, SURE_OF_THE_SUBJECT, Detection, Thing
from cgvqg.scene.vocabulary import ANIMAL, PERSON

# What the detector takes for people, and what people are taken for. Their clothes are no rivals.
PERSON_LIKE = (ANIMAL, "toy", "sculpture", "artwork", "figurine", "mannequin")
TRACE = 0.15  # a detection this weak is a suspicion


class PeopleGuard:
    def __init__(self, namer: Namer, looks: Looks, detections: Sequence[Detection]) -> None:
        self._namer, self._looks = namer, looks
        self._people = [each for each in detections if each.name.is_a(PERSON)]

    def doubts_box(self, thing: Thing) -> bool:
        """For a thing that the detector found."""
        if thing.name.is_a(PERSON):
            return False
        is_unsure, box = thing.confidence < SURE, thing.box
        if is_unsure and self._score_at(box, 0.6) > 0.5:
            return True
        if thing.name.is_a(ANIMAL):
            return self._doubts_animal(thing)
        if not thing.detected_as and self._is_worn(thing):
            return True
        return is_unsure and box.area > 0.1 and self._lead(Region("box", box), thing) > 0

    def doubts_subject(self, thing: Thing) -> bool:
        """For what the whole photo is of, in a box that the detector did not give that name."""
        box = thing.box
        if self._suspicion(box) > 0.2 or self._lead(SCENE, thing) > 0 or self._is_worn(thing):
            return True
        if thing.name.is_a(ANIMAL) and self._doubts_animal(thing):
            return True
        is_its_size = any(x.score > 0.5 and 0.25 < x.box.area / box.area < 2 for x in self._near(box))
        return is_its_size and not self._is_beyond_doubt(thing)

    def _is_worn(self, thing: Thing) -> bool:
        """What someone wears is a fact about them, and no thing of its own."""
        is_wearable = "worn" in thing.name.knows or thing.name.is_a("clothing")
        return is_wearable and any(each.score > TRACE for each in self._near(thing.box))

    def _near(self, box: Box) -> list[Detection]:
        return [each for each in self._people if each.box.share_in(box) + box.share_in(each.box) > 0.7]

    def _doubts_animal(self, thing: Thing) -> bool:
        box, is_beyond_doubt = thing.box, self._is_beyond_doubt(thing)
        if "resembles" in thing.name.knows and not is_beyond_doubt:
            return True
        if self._score_at(box, 0.5) > TRACE and thing.confidence < SURE and not is_beyond_doubt:
            return True
        if box.area < 0.03 and thing.detected_as and not self._score_at(box, 0.3):
            return False  # too small for the tower to tell
        if thing.chances[thing.name.lineage[-1]] < SURE_OF_THE_SUBJECT and (
            box.area > 0.2 or not thing.detected_as
        ):
            return True
        # A pet in someone's arms looks a little like a person, but then the person is found beside it.
        has_an_owner = any(each.score > 0.9 and each.box.overlap(box) < 0.4 for each in self._people)
        return self._lead(Region("box", box), thing) > (
            1.5 if has_an_owner and thing.confidence > SURE else -1
        )

    def _is_beyond_doubt(self, thing: Thing) -> bool:
        return (
            thing.name.is_a(*PERSON_LIKE) and thing.confidence > SURE and self._suspicion(thing.box) < 0.005
        )

    def _score_at(self, box: Box, least_overlap: float) -> float:
        return max((each.score for each in self._people if each.box.overlap(box) > least_overlap), default=0)

    def _suspicion(self, box: Box) -> float:
        """The share of "person" in the box or in the photo, whichever is less."""
        person = self._namer.vocabulary[PERSON]
        return min(self._namer.shares(self._looks[x].cosines)[person] for x in (SCENE, Region("box", box)))

    def _lead(self, region: Region, thing: Thing) -> float:
        """How much more the region is like a person than like the thing."""
        cosines = self._looks[region].cosines
        return self._namer.best(cosines, (PERSON,)) - self._namer.best(cosines, (thing.name.word,))
