"""The answerer that has a vision-language model, here or on a server."""

from collections.abc import Sequence

from cgvqg.answers.base import Answerer
from cgvqg.answers.evidence import weigh
from cgvqg.answers.replies import Reader
from cgvqg.errors import RefusedPhotoError
from cgvqg.files import printable
from cgvqg.images import Photo
from cgvqg.results.rows import Answer
from cgvqg.scene.things import Scene
from cgvqg.vision.checkpoints import Folder

MIN_CONFIDENCE = 0.6
MIN_CONFIDENCE_OF_YES_NO = 0.7  # a mere guess is right half the time


class ModelAnswerer(Answerer):
    margin = 0.15  # unlike a person's question, one of ours may assume something false

    def __init__(
        self, reader: Reader, name: str, min_confidence: float | None, threads: int | None, vision: Folder
    ) -> None:
        super().__init__(name, min_confidence, threads, vision)
        self._reader = reader

    @staticmethod
    def default_minimum(answer: str) -> float:
        return MIN_CONFIDENCE_OF_YES_NO if answer in ("yes", "no") else MIN_CONFIDENCE

    def _guesses(
        self, photo: Photo, questions: Sequence[str], scenes: Sequence[Scene]
    ) -> list[Answer | None]:
        try:
            replies = self._reader.read(photo.pixels, questions)
        except RefusedPhotoError as error:
            raise RefusedPhotoError(f"{printable(photo.name or 'the image')}: {error}") from None
        return [weigh(question, reply, scenes) for question, reply in zip(questions, replies, strict=True)]
