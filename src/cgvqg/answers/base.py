"""What every answerer does."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from cgvqg.errors import UsageError
from cgvqg.images import ImageSource, Photo, read_photo
from cgvqg.results.rows import Answer, DetectedObject, Question
from cgvqg.scene.reader import SceneReader
from cgvqg.scene.things import Scene
from cgvqg.vision.checkpoints import Folder

MAX_QUESTIONS = 1000
MAX_QUESTION_LENGTH = 500


class Answerer(ABC):
    """Safe to call from several threads."""

    margin = 0.0  # added to the default minimum for the questions that `complete` is given

    def __init__(self, name: str, min_confidence: float | None, threads: int | None, vision: Folder) -> None:
        self.name = name  # for `meta.settings`, so it holds no secret
        self._min_confidence = min_confidence
        self._threads, self._vision = threads, vision

    def answer(
        self, image: ImageSource, questions: Sequence[str], objects: Sequence[DetectedObject] | None = None
    ) -> list[Answer | None]:
        """An answer to each question, or None where it is not sure.

        `objects` take the place of the detector's, for the labels that they have.
        """
        _check(questions)
        photo = read_photo(image)
        if not questions:
            return []
        given = [self._scenes.read(photo, objects)] if objects else []
        return self._sure(photo, questions, [*given, self._scenes.read(photo)], 0)

    @property
    def only_answers_from(self) -> float | None:
        """If not None, it wants only the questions whose facts give an answer this sure."""
        return None

    def complete(self, photo: Photo, scene: Scene, questions: Sequence[Question]) -> list[Question]:
        """Answer the questions that the facts left open, or answered less surely than the user's minimum."""
        least = self._min_confidence or 0
        texts = [each.text for each in questions if not each.answer or each.answer.confidence < least]
        answers = dict(zip(texts, self._sure(photo, texts, [scene], self.margin), strict=True))
        # The options and the steps hold the fact's own answer.
        return [
            replace(x, answer=answers[x.text], options=[], steps=[]) if x.text in answers else x
            for x in questions
        ]

    @staticmethod
    @abstractmethod
    def default_minimum(answer: str) -> float:
        """The confidence that this answer needs, unless the user has set one."""

    @abstractmethod
    def _guesses(
        self, photo: Photo, questions: Sequence[str], scenes: Sequence[Scene]
    ) -> list[Answer | None]:
        """Answers of any confidence."""

    def _is_sure(self, answer: Answer | None, margin: float) -> bool:
        """`margin` raises the default minimum, but not one that the user has set."""
        least = self._min_confidence
        return answer is not None and answer.confidence >= (
            self.default_minimum(answer.text) + margin if least is None else least
        )

    def _sure(
        self, photo: Photo, questions: Sequence[str], scenes: Sequence[Scene], margin: float
    ) -> list[Answer | None]:
        asked = [text for text in dict.fromkeys(questions) if any(map(str.isalnum, text))]
        guesses = zip(asked, self._guesses(photo, asked, scenes) if asked else [], strict=True)
        sure = {text: guess for text, guess in guesses if self._is_sure(guess, margin)}
        return [sure.get(text) for text in questions]

    @cached_property
    def _scenes(self) -> SceneReader:
        return SceneReader(threads=self._threads, vision=self._vision)


def _check(questions: Sequence[str]) -> None:
    if isinstance(questions, str) or not isinstance(questions, Sequence):
        raise UsageError("questions must be a list of strings")
    if len(questions) > MAX_QUESTIONS:
        raise UsageError(f"{len(questions):,} questions about one photo; the limit is {MAX_QUESTIONS:,}")
    for text in questions:
        if not isinstance(text, str):
            raise UsageError(f"questions must be strings, not {type(text).__name__}")
        if len(text) > MAX_QUESTION_LENGTH:
            raise UsageError(f"a question is longer than {MAX_QUESTION_LENGTH} characters: {text[:40]!r}...")
        if text.encode(errors="ignore").decode() != text:
            raise UsageError(f"the question {text!r} is not valid Unicode")
