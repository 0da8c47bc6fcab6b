"""Build training data like the bundled model's from the official VQA and COCO downloads."""

import gzip
import hashlib
import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from cgvqg.datasets.coco import read_coco
from cgvqg.datasets.finder import NameMatcher
from cgvqg.datasets.layouts import read_dataset
from cgvqg.errors import CgvqgError, UsageError
from cgvqg.files import written_whole
from cgvqg.spelling import counted

HELD_OUT = {"unseen": 400, "test": 500, "val": 500}  # images; each at most a tenth of those with photos

Row = dict[str, Any]


def prepare(downloads: Sequence[Path], out: Path, photos: int | None, tell: Callable[[str], None]) -> None:
    """`photos` caps the training images that keep their photo. The others still teach through their boxes."""
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise UsageError(f"{out}: already exists; give --out a new folder")
    question_files = _find(downloads, "*OpenEnded_mscoco_{}2014_questions.json", "VQA's questions")
    box_files = _find(downloads, "instances_{}201[47].json", "COCO's annotations")
    matcher = NameMatcher(_find(downloads, "{}201[47]", "COCO's photos"))

    questions = _questions(question_files, tell)
    objects, val2017 = _objects(box_files, tell)
    rows = []
    for key in sorted(questions, key=lambda key: hashlib.sha256(key.encode()).digest()):  # a fixed shuffle
        photo = matcher.find(key)
        rows.append(
            {
                "image_id": int(key) if key.isdecimal() else key,
                "file_name": str(photo) if isinstance(photo, Path) else None,
                "objects": objects.get(key, []),
                "questions": [
                    {"question": text, "answer": answer} for text, answer in questions[key].items()
                ],
            }
        )
    splits = _divide(rows, val2017)
    if photos is not None:
        for row in [row for row in splits["train"] if row["file_name"]][photos:]:
            row["file_name"] = None
    with written_whole(out) as draft:
        draft.mkdir()
        for name, part in splits.items():
            with gzip.open(draft / f"{name}.jsonl.gz", "wt", encoding="utf-8") as file:
                file.writelines(json.dumps(row) + "\n" for row in part)
            with_photo = sum(row["file_name"] is not None for row in part)
            asked = sum(len(row["questions"]) for row in part)
            images = counted(len(part), "image")
            tell(f"{name}: {images}, {with_photo:,} with a photo, {counted(asked, 'question')}")


def _find(downloads: Sequence[Path], pattern: str, what: str) -> list[Path]:
    names = [pattern.format(subset) for subset in ("train", "val")]
    patterns = ["*/" * depth + name for depth in range(3) for name in names]
    found = {path for folder in downloads for pattern in patterns for path in folder.glob(pattern)}
    found |= {folder for folder in downloads for name in names if folder.absolute().match(name)}
    if not found:
        where = ", ".join(map(str, downloads))
        raise CgvqgError(f"{where}: found none of {what} ({' or '.join(names)}); unzip the downloads there")
    return sorted(found)


def _questions(files: list[Path], tell: Callable[[str], None]) -> dict[str, dict[str, str | None]]:
    """Each image's questions with their answers. Version 2 repeats version 1's, which are kept once."""
    questions: dict[str, dict[str, str | None]] = defaultdict(dict)
    for file in files:
        dataset = read_dataset(file, need_photos=False)
        asked = counted(dataset.report.questions, "question")
        tell(f"{file}: {asked}, {dataset.report.answered:,} with an answer")
        for example in dataset:
            known = questions[example.key]
            for question in example.questions:
                known[question.text] = known.get(question.text) or question.answer
    return questions


def _objects(files: list[Path], tell: Callable[[str], None]) -> tuple[dict[str, list[Row]], set[str]]:
    """Each image's objects, and the ids of val2017, on which no COCO detector has trained."""
    objects: dict[str, list[Row]] = {}
    val2017: set[str] = set()
    for file in files:
        images = read_coco(file)
        found = sum(len(image.objects) for image in images)
        tell(f"{file}: {counted(found, 'object')} in {counted(len(images), 'image')}")
        for image in images:
            if not (image.width and image.height):
                raise CgvqgError(f"{file}: image {image.id} has no width or height")
            sizes = (image.width, image.height) * 2
            objects[str(image.id)] = [
                {"label": o.label, "box": [round(x / size, 3) for x, size in zip(o.box, sizes, strict=True)]}
                for o in image.objects
            ]
        if "val2017" in file.name:
            val2017.update(str(image.id) for image in images)
    return objects, val2017


def _divide(rows: list[Row], val2017: set[str]) -> dict[str, list[Row]]:
    scorable = [row for row in rows if row["file_name"] and row["objects"]]
    if len(scorable) < 4:
        raise CgvqgError(
            f"only {counted(len(scorable), 'image')} with questions, a photo and objects: too few to divide"
        )
    splits: dict[str, list[Row]] = {}
    taken: set[int | str] = set()
    for name, size in HELD_OUT.items():
        free = [row for row in scorable if row["image_id"] not in taken]
        if name == "unseen":
            free = [row for row in free if str(row["image_id"]) in val2017]
        if free:
            splits[name] = free[: min(size, max(1, len(scorable) // 10))]
            taken.update(row["image_id"] for row in splits[name])
    return {"train": [row for row in rows if row["image_id"] not in taken], **splits}
