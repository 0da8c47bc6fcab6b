"""Read VQA's question and annotation files. Versions 1 and 2 and TDIUC share the layout."""

import re
from pathlib import Path
from typing import Any

import msgspec

from cgvqg.datasets.dataset import Collector
from cgvqg.datasets.text import read_json
from cgvqg.errors import CgvqgError
from cgvqg.text.categories import CATEGORIES


class _Question(msgspec.Struct, gc=False):
    image_id: int | str
    question_id: int | str
    question: str | None


class _Questions(msgspec.Struct):
    questions: list[_Question]
    info: Any = None


class _Answer(msgspec.Struct, gc=False):
    answer: str | int | None


class _Annotation(msgspec.Struct, gc=False):
    question_id: int | str
    question_type: str | None = None
    category: str | None = None
    multiple_choice_answer: str | int | None = None
    answers: msgspec.Raw = msgspec.Raw(b"[]")  # VQA has ten, which are needed only if it names no best one


class _Annotations(msgspec.Struct):
    annotations: list[_Annotation]


def question_files(folder: Path) -> dict[str, Path]:
    """The folder's question files, by split."""
    files = [file for file in _json_files(folder, "Questions") if "questions" in file.name.lower()]
    # Where several hold one split, the last wins: version 2 over 1, and OpenEnded over MultipleChoice.
    files.sort(key=lambda file: (file.name.startswith("v2_"), "OpenEnded" in file.name, file.name))
    return {split_of(file): file for file in files}


def split_of(file: Path) -> str:
    words = re.findall(r"(?<![a-z])(train|validation|val|test-dev|test)(?![a-z])", file.name.lower())
    return words[-1].replace("validation", "val") if words else "train"


def photo_folders(questions: Path) -> list[str]:
    """Where the official downloads keep this file's photos, below the data set's folder or --images."""
    split = split_of(questions).replace("-dev", "")
    subsets = [split + year for year in ("2014", "2015", "")]
    return [
        f"{parent}/{subset}" for parent in (".", "Images", "Images/mscoco", "images") for subset in subsets
    ]


def read_vqa(questions: Path, collector: Collector) -> None:
    annotations = _annotation_file(questions)
    known = _answers_and_categories(annotations) if annotations else {}
    file = read_json(questions, _Questions, "a VQA questions file")
    if "made by cgvqg" in str(file.info):
        collector.mark_generated()
    for entry in file.questions:
        key = str(entry.image_id)
        collector.add_image(key, key)
        collector.add_question(key, entry.question, *known.pop(str(entry.question_id), (None, None)))


def _annotation_file(questions: Path) -> Path | None:
    """v2_OpenEnded_mscoco_val2014_questions.json goes with v2_mscoco_val2014_annotations.json."""
    name = re.sub("openended_|multiplechoice_", "", questions.name.lower()).replace(
        "questions", "annotations"
    )
    folder = questions.absolute().parent
    nearby = _json_files(folder, "Annotations") + _json_files(folder.parent / "Annotations")
    return next(
        (file for file in nearby if file.name.lower() == name and name != questions.name.lower()), None
    )


def _answers_and_categories(path: Path) -> dict[str, tuple[str | None, str | None]]:
    known = {}
    shared: dict[tuple[str | None, str | None], tuple[str | None, str | None]] = {}  # few pairs differ
    for entry in read_json(path, _Annotations, "a VQA annotations file").annotations:
        answer = entry.multiple_choice_answer
        if answer is None:
            answer = _commonest(entry.answers, path)
        # TDIUC's question_type is a category. VQA's is only the question's first words.
        typed = entry.question_type if entry.question_type in (*CATEGORIES, "absurd") else None
        pair = (None if answer is None else str(answer), entry.category or typed)
        known[str(entry.question_id)] = shared.setdefault(pair, pair)
    return known


def _commonest(answers: msgspec.Raw, path: Path) -> str | int | None:
    try:
        given = [entry.answer for entry in msgspec.json.decode(answers, type=list[_Answer] | None) or []]
    except msgspec.DecodeError as error:
        raise CgvqgError(f"{path}: not a VQA annotations file: in 'answers': {error}") from None
    return max(given, key=given.count, default=None)


def _json_files(folder: Path, *subfolders: str) -> list[Path]:
    return sorted(file for sub in (".", *subfolders) for file in (folder / sub).glob("*.json"))
