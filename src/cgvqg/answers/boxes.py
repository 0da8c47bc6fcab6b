"""The answerer that has only the scene, and what a scene says to a plain question that someone typed."""

from collections.abc import Sequence

from cgvqg.answers.base import Answerer
from cgvqg.answers.plain import Plain, recognize
from cgvqg.arrays import sigmoid
from cgvqg.images import Photo
from cgvqg.results.rows import Answer, Question
from cgvqg.scene.calibration import log_odds
from cgvqg.scene.geometry import Box, is_left_of
from cgvqg.scene.things import Scene

MIN_CONFIDENCE = 0.9
ASKED_AFTER = 2.0  # logits against a no: people ask after what they can see
MIDDLE = Box(0.48, 0, 0.52, 1)


class BoxAnswerer(Answerer):
    @property
    def only_answers_from(self) -> float:
        return MIN_CONFIDENCE if self._min_confidence is None else self._min_confidence

    def complete(self, photo: Photo, scene: Scene, questions: Sequence[Question]) -> list[Question]:
        return [question for question in super().complete(photo, scene, questions) if question.answer]

    @staticmethod
    def default_minimum(answer: str) -> float:
        return MIN_CONFIDENCE

    def _guesses(
        self, photo: Photo, questions: Sequence[str], scenes: Sequence[Scene]
    ) -> list[Answer | None]:
        return [settle(question, scenes) for question in questions]


def settle(question: str, scenes: Sequence[Scene]) -> Answer | None:
    """By the first scene that can. A user's own boxes come before the detector's."""
    for scene in scenes:
        if (plain := recognize(question, scene)) and (found := _settle(plain, scene)):
            return Answer(found[0], round(found[1], 3))
    return None


def _settle(plain: Plain, scene: Scene) -> tuple[str, float] | None:
    found = scene.named(plain.name)
    sure = max((p for x in found for name, p in x.chances.items() if name.word == plain.name.word), default=0)
    if plain.asks == "presence" and not found:
        absent = scene.absence_chance(plain.name)
        return ("no", float(sigmoid(log_odds(absent) - ASKED_AFTER))) if absent else None
    if not found:
        return None
    if plain.asks == "presence":
        return "yes", sure
    if plain.asks == "count":
        # A user's boxes are complete for their own labels: those of the dogs are not those of all animals.
        is_searched = scene.doubts is not None or any(thing.name is plain.name for thing in found)
        counted = is_searched and scene.count_chance(plain.name)
        return (str(len(found)), counted) if counted else None
    others = scene.named(plain.other) if plain.other else []
    if len(found) != 1 or (plain.other and len(others) != 1):
        return None
    box, beside = found[0].box, others[0].box if others else MIDDLE
    if not (is_left_of(box, beside) or is_left_of(beside, box)):
        return None
    side = "left" if box.x < beside.x else "right"
    text = side if plain.claim is None else "yes" if plain.claim == side else "no"
    return text, sure * (others[0].confidence if others else 1)
