"""What the question model sees of a photo: the whole of it, then its main objects."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cgvqg.arrays import Array
from cgvqg.results.rows import DetectedObject
from cgvqg.vision.boxes import areas

WHOLE_PHOTO = "<photo>"
MAX_OBJECTS = 12
GEOMETRY_WIDTH = 8


@dataclass(frozen=True)
class Regions:
    """Region 0 is the whole photo."""

    labels: list[str]
    boxes: Array  # fractions of the photo
    appearance: Array | None  # None where a data set has the boxes but not the photo


def fractions(objects: Sequence[DetectedObject], width: int, height: int) -> Array:
    return np.asarray(np.reshape([each.box for each in objects], (-1, 4)) / [width, height, width, height])


def main_objects(labels: Sequence[str], boxes: Array) -> list[int]:
    """Up to MAX_OBJECTS indexes: the largest of each kind, then the second largest, and so on."""
    seen: Counter[str] = Counter()
    turns = {}
    for index in np.argsort(-areas(boxes), kind="stable").tolist():
        turns[index] = seen[labels[index]]
        seen[labels[index]] += 1
    return sorted(turns, key=turns.__getitem__)[:MAX_OBJECTS]


def with_whole_photo(labels: Sequence[str], boxes: Array, chosen: list[int]) -> tuple[list[str], Array]:
    return [WHOLE_PHOTO, *(labels[i] for i in chosen)], np.vstack([[0, 0, 1, 1], boxes[chosen]])


def geometry(labels: Array, boxes: Array, present: Array) -> Array:
    """Each region's place and size, and how many share its label. Takes one photo or a padded batch."""
    size = np.maximum(boxes[..., 2:] - boxes[..., :2], 0)
    alike = ((labels[..., :, None] == labels[..., None, :]) & present[..., None, :]).sum(-1, keepdims=True)
    parts = [boxes * 2 - 1, size * 2 - 1, size.prod(-1, keepdims=True) ** 0.25 * 4 - 2, np.log(alike.clip(1))]
    return np.concatenate(parts, axis=-1).astype(np.float32)
