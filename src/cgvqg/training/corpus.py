"""A data set as flat arrays on disk, so that training reads only the batch that it needs."""

from array import array
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

from cgvqg.arrays import Array
from cgvqg.questions.config import END, Vocabulary
from cgvqg.scene.vocabulary import bundled_vocabulary
from cgvqg.training.text import Lesson
from cgvqg.vision.regions import Regions

QUESTION_COLUMNS = ("categories", "focus", "aspects", "forms", "subjects", "others")
TABLES, APPEARANCE = "tables.safetensors", "appearance.float16"
USUAL_COUNT = 50  # questions: a category with far fewer is shown as it is


def write_corpus(
    folder: Path, images: Iterable[tuple[Regions, Sequence[Lesson]]], vocabulary: Vocabulary
) -> None:
    words, categories, labels, aspects = (
        {name: number for number, name in enumerate(names)}
        for names in (vocabulary.words, vocabulary.categories, vocabulary.labels, vocabulary.aspects)
    )
    columns = {name: array("i") for name in ("labels", "words", "appearance_start", *QUESTION_COLUMNS)}
    counts = {name: array("i") for name in ("regions", "questions", "words")}
    boxes, appearance_rows = array("f"), 0
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / APPEARANCE).open("wb") as appearance:
        for regions, lessons in images:
            columns["labels"].extend(labels.get(label, 0) for label in regions.labels)
            boxes.extend(regions.boxes.ravel().tolist())
            columns["appearance_start"].append(-1 if regions.appearance is None else appearance_rows)
            if regions.appearance is not None:
                appearance.write(regions.appearance.astype(np.float16).tobytes())
                appearance_rows += len(regions.labels)
            for lesson in lessons:
                columns["words"].extend([*(words[word] for word in lesson.words), END])
                counts["words"].append(len(lesson.words) + 1)
                row = (
                    categories[lesson.category],
                    focus_of(lesson, regions.labels),
                    aspects.get(lesson.aspect, -1) if lesson.words or lesson.is_silence else -1,
                    lesson.form,
                    labels.get(lesson.subject, 0),
                    labels.get(lesson.other, 0),
                )
                for name, value in zip(QUESTION_COLUMNS, row, strict=True):
                    columns[name].append(value)
            counts["regions"].append(len(regions.labels))
            counts["questions"].append(len(lessons))
    tables = {name: np.array(column) for name, column in columns.items()}
    tables |= {f"{name}_offsets": np.cumsum([0, *count]) for name, count in counts.items()}
    save_file({**tables, "boxes": np.reshape(boxes, (-1, 4))}, folder / TABLES)


def focus_of(lesson: Lesson, labels: Sequence[str]) -> int:
    """The region that a question is about: the largest of the first kind that it names, else region 0."""
    names = [bundled_vocabulary().find(label) for label in labels] if lesson.named else []
    for kind in filter(None, map(bundled_vocabulary().find, lesson.named)):
        for index, name in enumerate(names):
            if name and name.is_a(kind.word):
                return index
    return 0


class Corpus:
    def __init__(self, folder: Path, appearance_width: int) -> None:
        self.tables = load_file(folder / TABLES)
        self.has_photo: Array = self.tables["appearance_start"] >= 0
        rows = (
            np.memmap(folder / APPEARANCE, np.float16, "r")
            if self.has_photo.any()
            else np.zeros(appearance_width)
        )
        self.appearance: Array = rows.reshape(-1, appearance_width)

    def __len__(self) -> int:
        return len(self.has_photo)

    @cached_property
    def question_rates(self) -> Array:
        """How often to show each question, so that images with and without a photo get the same kinds.

        Ours with a photo were picked for their yes/no questions. Shown as they are, they teach the model to
        select those categories whenever it sees a photo.
        """
        kinds, seen = self.tables["categories"], self.has_photo[self.owners("questions")]
        with_photo, without = (np.bincount(kinds, side) for side in (seen, ~seen))
        expected = without * self.has_photo.sum() / max((~self.has_photo).sum(), 1)
        # The fewer images without a photo, the less they say about what is usual.
        rates = ((expected + USUAL_COUNT) / (with_photo + USUAL_COUNT)) ** (~self.has_photo).mean()
        return np.where(seen, np.minimum(rates, 3)[kinds], 1)

    def spans(self, name: str, owners: Array) -> tuple[Array, Array]:
        """For each owner, the indexes of its items padded to one length, and which of them are real."""
        offsets = self.tables[f"{name}_offsets"]
        lengths = offsets[owners + 1] - offsets[owners]
        steps = np.arange(lengths.max(initial=0))
        real = steps < lengths[:, None]
        return np.where(real, offsets[owners, None] + steps, 0), real

    def owners(self, name: str) -> Array:
        """For each item, its owner."""
        lengths = np.diff(self.tables[f"{name}_offsets"])
        return np.repeat(np.arange(len(lengths)), lengths)
