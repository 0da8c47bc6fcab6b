"""Add answers to a results file. Every row keeps all that it had, its own answers and unknown fields too."""

import copy
import gzip
import json
import os
import shutil
from collections.abc import Callable, Iterator
from dataclasses import asdict
from itertools import zip_longest
from pathlib import Path

from cgvqg.answers.base import Answerer
from cgvqg.batch.journal import Journal, Row, open_journal
from cgvqg.batch.progress import Tally, progress_bar
from cgvqg.errors import CgvqgError, PhotoError, UsageError
from cgvqg.files import is_gzip, printable, written_whole
from cgvqg.results.photos import PhotoFinder, read_row_photo
from cgvqg.results.reader import read_results, read_whole_rows
from cgvqg.results.rows import Result
from cgvqg.results.writer import HeldFile

MARK = "answered_by"  # in meta.settings: the answerers that have been through the row


def answer_file(
    source: Path, out: Path, load: Callable[[], Answerer], finder: PhotoFinder, tally: Tally
) -> tuple[int, int]:
    """Write `out`, whole and at the end. Returns the numbers of answers and of questions."""
    for path in (source, out):
        if path.exists() and not path.is_file():
            raise UsageError(f"{path}: not a plain file")
    if not (total := sum(1 for _ in read_results(source))):
        raise CgvqgError(f"{source}: it has no rows")
    if out.exists():
        with HeldFile(out):  # refuses a file that a run is writing
            pass
        try:
            sum(1 for _ in read_results(out))
        except CgvqgError as error:
            raise CgvqgError(f"{error}. The file is left as it is: choose another -o.") from None
    answerer = load()
    out.parent.mkdir(parents=True, exist_ok=True)
    with open_journal(out.with_name(f"{out.name}.unfinished"), answerer.name) as journal:
        earlier = _earlier_rows(out, source, answerer.name)
        with progress_bar(total) as bar:
            for row, done in zip_longest(_rows(source), earlier):
                if answerer.name in _marks(done or row) or journal.get(row):
                    tally.done_before += 1
                else:
                    try:
                        journal.put(row, _answered(row, answerer, finder))
                        tally.done += 1
                    except PhotoError as error:
                        tally.fail(error)
                bar.update()
        return _write(source, out, journal, answerer.name)


def _rows(path: Path) -> Iterator[Row]:
    return (fields for _, fields in read_whole_rows(path))


def _marks(row: Row) -> list[str]:
    marks = row["meta"]["settings"].get(MARK)
    return marks if isinstance(marks, list) else []


def _marked(row: Row, answerer: str) -> Row:
    row = copy.deepcopy(row)
    row["meta"]["settings"][MARK] = [*_marks(row), answerer]
    return row


def _answered(row: Row, answerer: Answerer, finder: PhotoFinder) -> Row:
    result, row = Result.from_dict(row), _marked(row, answerer.name)
    if open_questions := [question for question in row["questions"] if question.get("answer") is None]:
        photo = read_row_photo(result, finder.find(result.image, result.digest))
        # The boxes that a user gave, or corrected in the page. Our own are found again, with their doubts.
        is_users_own = "objects" in result.meta.settings or any(each.score == 1 for each in result.objects)
        try:
            answers = answerer.answer(
                photo,
                [question["text"] for question in open_questions],
                result.objects if is_users_own else None,
            )
        except UsageError as error:
            raise PhotoError(f"{printable(result.image)}: {error}") from None
        for question, answer in zip(open_questions, answers, strict=True):
            question["answer"] = asdict(answer) if answer else None
    return row


def _earlier_rows(out: Path, source: Path, answerer: str) -> Iterator[Row]:
    """The rows of `out`, once it is clear that the same command wrote them all."""
    if not out.exists() or out.samefile(source):
        return iter(())
    rows = _rows(source)
    for number, done in enumerate(_rows(out), 1):
        row = next(rows, None)
        if row is None or (done != row and not _only_adds_answers(done, _marked(row, answerer))):
            raise CgvqgError(
                f"{out}: row {number} comes from other results or another answerer. "
                "It is left as it is: choose another -o."
            )
    return _rows(out)


def _only_adds_answers(done: Row, row: Row) -> bool:
    questions = [
        question | {"answer": question.get("answer") or later.get("answer")}
        for question, later in zip(row["questions"], done["questions"], strict=False)
    ]
    return len(questions) == len(row["questions"]) and done == row | {"questions": questions}


def _write(source: Path, out: Path, journal: Journal, answerer: str) -> tuple[int, int]:
    answered = asked = 0
    with written_whole(out) as draft:
        with (gzip.open if is_gzip(out) else open)(draft, "wt", newline="\n") as file:
            for row, done in zip_longest(_rows(source), _earlier_rows(out, source, answerer)):
                final = journal.get(row) or done or row
                file.write(json.dumps(final) + "\n")
                answered += sum(question.get("answer") is not None for question in final["questions"])
                asked += len(final["questions"])
        with draft.open("ab") as written:
            os.fsync(written.fileno())  # the journal, and perhaps the source, are about to go
        if out.exists():
            shutil.copymode(out, draft)
    return answered, asked
