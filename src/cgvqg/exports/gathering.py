"""Fill a spool with what an export keeps: filter the questions, find the photos, and balance."""

import os
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from cgvqg.database import temporary_database
from cgvqg.errors import PhotoError
from cgvqg.exports.formats import Format
from cgvqg.exports.replacing import check_spares
from cgvqg.exports.selection import UNANSWERED, Selection
from cgvqg.exports.spool import Part, Spool
from cgvqg.exports.summary import CHANGED, MISSING, LeftOut
from cgvqg.exports.text import writable
from cgvqg.images import read_photo
from cgvqg.results.photos import ChangedPhotoError, PhotoFinder
from cgvqg.results.rows import Question, Result
from cgvqg.spelling import plain_name
from cgvqg.stats.guesser import Guesser

UNBALANCED = {
    "wording": "its words give its answer away",
    "form": "questions of its form too often have its answer",
}


@dataclass(slots=True)
class Gatherer:
    kind: Format
    selection: Selection
    finder: PhotoFinder
    targets: dict[str, Path]
    left_out: LeftOut
    relative_to: Path | None
    skip_missing: bool
    splitting: bool

    def gather(self, rows: Iterable[Result], stack: ExitStack) -> tuple[Spool, set[str]]:
        """Also returns the categories that the rows have. `stack` closes the spools."""
        spool = Spool(stack.enter_context(temporary_database()))
        guesser = Guesser(spool.database)
        categories: set[str] = set()
        answered = False
        for row in rows:
            row = _with(row, row.image, list(map(_tidy, row.questions)))
            categories.update(plain_name(question.category) for question in row.questions)
            kept = self._add(spool, row)
            answered = answered or any(question.answer for question in kept)
            if self.selection.balance:
                guesser.add(kept)
        if self.selection.balance:
            surplus = ((number, UNBALANCED[cause]) for number, cause in guesser.surplus())
            upcoming = next(surplus, (0, ""))

            def unbalanced(number: int, _: Question) -> str | None:
                nonlocal upcoming
                if number != upcoming[0]:
                    return None
                reason, upcoming = upcoming[1], next(surplus, (0, ""))
                return reason

            spool = self._thin(spool, unbalanced, stack)
        if self.kind.key and answered:  # a key has no holes, and with no answers at all there is no key
            spool = self._thin(spool, lambda _, question: None if question.answer else UNANSWERED, stack)
        return spool, categories

    def _add(self, spool: Spool, row: Result) -> list[Question]:
        """Returns the questions that it added."""
        questions = self.left_out.sift(row, [self.selection.refusal(question) for question in row.questions])
        needs_photo = bool(questions) and self.kind.photos != "named"
        try:
            path, found = self.finder.find(row.image, row.digest if needs_photo else None), True
            check_spares(self.targets, path, "the photo")
        except PhotoError as error:
            path, found = Path(row.image or ""), False
            if needs_photo:
                return self._skip(
                    row, CHANGED if isinstance(error, ChangedPhotoError) else MISSING, str(error)
                )
        if not questions:
            return []
        digest = row.digest if needs_photo else None  # which the finder has checked
        if found and not digest and (needs_photo or self.splitting):
            digest = spool.digest_of(path)
        if found and not row.width:  # a table that was typed, or exported by 0.1.0
            photo = read_photo(path, at_least=(1, 1))
            row = replace(row, width=photo.width, height=photo.height)
        name = os.path.relpath(path, self.relative_to) if found and self.relative_to else path
        spool.add(_with(row, str(name) if row.image else None, questions), path, digest)
        return questions

    def _skip(self, row: Result, reason: str, message: str) -> list[Question]:
        if not self.skip_missing:
            raise PhotoError(f"{message} (--skip-missing leaves such rows out)") from None
        self.left_out.photo(row, reason)
        return []

    def _thin(self, spool: Spool, refusal: Callable[[int, Question], str | None], stack: ExitStack) -> Spool:
        """`refusal` gets each question in order, with its number."""
        thinned = Spool(stack.enter_context(temporary_database()))
        for item in Part(spool):
            reasons = [refusal(*numbered) for numbered in enumerate(item.row.questions, item.first_question)]
            if questions := self.left_out.sift(item.row, reasons):
                thinned.add(_with(item.row, item.row.image, questions), item.path, item.digest)
        return thinned


def _with(row: Result, image: str | None, questions: list[Question]) -> Result:
    """Most rows stay as they are, and `replace` is slow."""
    is_same = image == row.image and questions == row.questions
    return row if is_same else replace(row, image=image, questions=questions)


def _tidy(question: Question) -> Question:
    answer = question.answer
    given = (question.text, question.category, answer.text if answer else None)
    text, category, reply = [writable(each.strip()) if each else "" for each in given]
    if (text, category, reply or None) == given:
        return question
    return replace(
        question,
        text=text,
        category=category,
        answer=replace(answer, text=reply) if answer and reply else None,
    )
