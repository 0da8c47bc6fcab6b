"""The answerer that has a vision-language model, here or on a server, and the detector as second witness."""

from collections.abc import Sequence
from dataclasses import replace

from cgvqg.answers.base import Answerer
from cgvqg.answers.boxes import settled_questions
from cgvqg.answers.choice import choose, dice
from cgvqg.answers.evidence import weigh
from cgvqg.answers.plain import recognize
from cgvqg.answers.replies import Reader
from cgvqg.answers.scene import Scene
from cgvqg.errors import RefusedPhotoError
from cgvqg.files import printable
from cgvqg.images import Photo
from cgvqg.results.rows import Answer, Question, Result
from cgvqg.vision.weights import Folder

MIN_CONFIDENCE = 0.6
MIN_CONFIDENCE_OF_YES_NO = 0.7  # a mere guess is right half the time
MARGIN_OF_DRAFTS = 0.15  # unlike a person's question, a drafted one may assume something false
YES_FIRST = 0.7  # of photos, since many have no sure yes to offer
ROOM = 5  # where the user has not said what to ask, this many sure answers are kept
MIN_DRAFTS = 13  # they cost little beside the photo itself
MAX_SPARE = 10  # candidates beyond those wanted


class ModelAnswerer(Answerer):
    def __init__(
        self, reader: Reader, name: str, min_confidence: float | None, threads: int | None, vision: Folder
    ) -> None:
        super().__init__(name, min_confidence, threads, vision)
        self._reader = reader

    def candidates(self, wanted: int) -> int:
        return min(max(2 * wanted + 1, MIN_DRAFTS), wanted + MAX_SPARE) if wanted else 0

    def complete(
        self,
        photo: Photo,
        draft: Result,
        wanted: int,
        categories: Sequence[str] | None,
        about: Sequence[int] | None,
    ) -> list[Question]:
        if not wanted:
            return []
        scene = self._scene(photo, draft)
        questions = list(draft.questions)
        if about is None and (not categories or "object_presence" in categories):
            questions += _presences(scene, draft, 1 + wanted // (2 if categories else 6))
        answers = self._sure(photo, [question.text for question in questions], scene)
        answered = [
            replace(question, answer=answer if self._is_sure(answer, MARGIN_OF_DRAFTS) else None)
            for question, answer in zip(questions, answers, strict=True)
        ]
        yes_first = dice(draft).random() < YES_FIRST
        if not categories and about is None and not draft.meta.settings.keys() & {"n", "threshold"}:
            sure = choose(answered, ROOM, yes_first=yes_first, fill=False)
            if len(sure) > wanted:
                return sure
        return choose(answered, wanted, yes_first=yes_first, fill=True)

    @staticmethod
    def default_minimum(answer: str) -> float:
        return MIN_CONFIDENCE_OF_YES_NO if answer in ("yes", "no") else MIN_CONFIDENCE

    def _guesses(self, photo: Photo, questions: Sequence[str], scene: Scene) -> list[Answer | None]:
        try:
            replies = self._reader.read(photo.pixels, questions)
        except RefusedPhotoError as error:
            raise RefusedPhotoError(f"{printable(photo.name or 'the image')}: {error}") from None
        return [weigh(question, reply, scene) for question, reply in zip(questions, replies, strict=True)]


def _presences(scene: Scene, draft: Result, most: int) -> list[Question]:
    """Up to `most` sure noes, and twice as many yeses, so that the two can take turns.

    A yes is about a thing that no drafted question names, which would give it away.
    """
    asked = {recognize(question.text) for question in draft.questions}
    named = {draft.objects[index].label for question in draft.questions for index in question.objects}
    settled = [
        q
        for q in settled_questions(scene, draft, ["object_presence"], None)
        if recognize(q.text) not in asked
    ]
    yeses = [q for q in settled if q.objects and draft.objects[q.objects[0]].label not in named]
    return yeses[: 2 * most] + [q for q in settled if not q.objects][:most]
