"""The one line from a photo to its row, which the command, the server and evaluation all call."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cgvqg.images import ImageSource, Photo, read_photo
from cgvqg.questions.choosing import FEW
from cgvqg.questions.config import ModelConfig
from cgvqg.questions.model import FirstFormatModel, QuestionModel
from cgvqg.questions.writer import Order, Writer
from cgvqg.request import Request, checked_request
from cgvqg.results.rows import FORMAT, DetectedObject, Meta, Question, Result
from cgvqg.scene.lettering import TEXT_CATEGORY, text_facts, with_sign
from cgvqg.scene.reader import SceneReader, row_objects, tables_digest
from cgvqg.scene.survey import why_no_facts
from cgvqg.scene.things import Scene
from cgvqg.scene.vocabulary import Vocabulary
from cgvqg.vision.checkpoints import Folder
from cgvqg.vision.detector import PHOTO_SIZE
from cgvqg.vision.dino import Dino
from cgvqg.vision.ocr import READING_SIZE, Line, Ocr

if TYPE_CHECKING:
    from cgvqg.answers import Answerer


class Asker:
    """Asks questions about photos. Safe to call from several threads."""

    def __init__(
        self,
        folder: Path,
        config: ModelConfig,
        device: str,
        threads: int | None,
        vision: Folder,
        vocabulary: Vocabulary | None = None,
        ocr: Ocr | None = None,
    ) -> None:
        self._ocr = ocr
        self.photo_size = READING_SIZE if ocr else PHOTO_SIZE  # decoding a photo any larger gains nothing
        self._reader = SceneReader(device, threads, vision, vocabulary)
        self.name = f"{config.name}-{tables_digest(self._reader.vocabulary)}"
        self._scored = config.vocabulary.categories
        self.categories = tuple(dict.fromkeys([*self._scored, *([TEXT_CATEGORY] if ocr else [])]))
        describe = Dino(device, threads, vision).describe if config.reads_dino else None
        self._model = (FirstFormatModel if config.format == 1 else QuestionModel)(folder, config, describe)
        self._writer = Writer(self._model)

    def ask(
        self,
        image: ImageSource,
        n: int | None = None,
        categories: Sequence[str] | None = None,
        *,
        threshold: float | None = None,
        about: str | int | None = None,
        objects: Sequence[DetectedObject] | None = None,
        answerer: "Answerer | None" = None,
        level: str | None = None,
        answers: bool = True,
    ) -> Result:
        """Ask about a path, bytes, a PIL image or an array.

        Without `n` there is one question for each category that scores above `threshold`; with it, the `n`
        best. `about` is a label, or an index into the row's objects. `objects` take the detector's place.
        `answerer` adds answers to those that the facts give, and `answers=False` leaves all of them out.
        """
        request = checked_request(self.categories, n, categories, threshold, about, level, answers, answerer)
        photo = read_photo(image, at_least=self.photo_size)
        return self._row(photo, *self._look(photo, objects), request, objects, answerer)

    def ask_each(self, image: ImageSource, counts: Sequence[int | None]) -> list[Result]:
        """The row of `ask(image, n)` for each n, from one look at the photo."""
        photo = read_photo(image, at_least=self.photo_size)
        scene, lines = self._look(photo)
        return [
            self._row(photo, scene, lines, checked_request(self.categories, n), None, None) for n in counts
        ]

    def settings(
        self,
        n: int | None = None,
        categories: Sequence[str] | None = None,
        *,
        threshold: float | None = None,
        about: str | int | None = None,
        answerer: "Answerer | None" = None,
        level: str | None = None,
        answers: bool = True,
    ) -> dict[str, Any]:
        """Check `ask`'s arguments without a photo, and return the `meta.settings` of its rows."""
        request = checked_request(self.categories, n, categories, threshold, about, level, answers, answerer)
        return self._settings(request)

    def _settings(self, request: Request) -> dict[str, Any]:
        return request.settings() | ({"read": True} if self._ocr else {})

    def _look(
        self, photo: Photo, objects: Sequence[DetectedObject] | None = None
    ) -> tuple[Scene, list[Line]]:
        scene = self._reader.read(photo, objects)
        lines = self._ocr.read(photo) if self._ocr and not scene.is_document else []
        return with_sign(scene, lines) if objects is None else scene, lines

    def _row(
        self,
        photo: Photo,
        scene: Scene,
        lines: Sequence[Line],
        request: Request,
        objects: Sequence[DetectedObject] | None,
        answerer: "Answerer | None",
    ) -> Result:
        found = row_objects(scene, photo) if objects is None else list(objects)
        reading = self._model.read(scene, photo)
        scores = {x: round(p, 3) for x, p in zip(self._scored, reading.selector.tolist(), strict=True)}
        if isinstance(request.about, int):
            scene = scene.vouching_for(request.checked_index(len(found)))
            reading = self._model.read(scene, photo)
        read = text_facts(scene, lines)
        if self._ocr:  # the network has no score for it
            surest = round(max((fact.confidence for fact in read), default=0.0), 3)
            scores[TEXT_CATEGORY] = max(surest, scores.get(TEXT_CATEGORY, 0.0))
        about, selected = request.subjects(scene), request.selected(scores)
        spare = [name for name in scores if name not in selected] if request.is_left_to_us else []
        order = Order(
            [*selected, *spare],
            max(request.wanted(selected), FEW if spare else 0),
            request.is_one_each,
            request.is_narrowed,
            about,
            request.level,
            answerer.only_answers_from if answerer else None,
            spare,
        )
        written = self._writer.write(scene, reading, order, read)
        questions = [replace(question, score=scores[question.category]) for question in written]
        if answerer:
            questions = answerer.complete(photo, scene, questions)
        if not request.answers:
            questions = list(map(_unanswered, questions))
        meta = Meta(
            FORMAT, self.name, self._settings(request) | ({} if objects is None else {"objects": True})
        )
        reason = None if questions else _why_none(scene, request, about == [])
        return Result(
            photo.name, photo.width, photo.height, meta, scores, found, questions, photo.digest, reason
        )


def _unanswered(question: Question) -> Question:
    return replace(question, answer=None, options=[], steps=[])


def _why_none(scene: Scene, request: Request, is_missing: bool) -> str:
    if is_missing and (name := scene.namer.vocabulary.find(str(request.about))) and scene.has(name.word):
        return f"the {name.word} has no box, and only things with one can be singled out"
    if is_missing:
        return f"no {request.about} was found in it"
    return why_no_facts(scene) or "no good question of the sort wanted was found"
