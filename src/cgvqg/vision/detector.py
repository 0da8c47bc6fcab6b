"""Find the objects in a photo."""

import json
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from cgvqg.arrays import Array
from cgvqg.images import Photo
from cgvqg.results.rows import DetectedObject
from cgvqg.vision.boxes import unsuppressed
from cgvqg.vision.checkpoints import DETR, Folder
from cgvqg.vision.graph_cache import open_graph
from cgvqg.vision.labels import COCO_IDS, LABELS

if TYPE_CHECKING:
    import onnx

STRIDE = 32  # pixels to a cell of the backbone's last layer
CELLS = 192  # time grows in step with this; small photos too gain by being enlarged to it
PHOTO_SIZE = (512, 384)  # those cells, for a 4:3 photo
MIN_SCORE = 0.7
RANGES = Path(__file__).with_name("detr_ranges.json")


class Detector:
    def __init__(self, device: str = "cpu", threads: int | None = None, folder: Folder = None) -> None:
        self._session = open_graph(DETR, _write_graph, device, threads, folder)

    def detect(self, photo: Photo, min_score: float = MIN_SCORE, cells: int = CELLS) -> list[DetectedObject]:
        """The objects, surest first."""
        probabilities, centered = (output[0] for output in self._session(**detector_inputs(photo, cells)))
        probabilities = probabilities[:, COCO_IDS]
        order = np.argsort(-probabilities.max(axis=1), kind="stable")
        order = order[probabilities[order].max(axis=1) >= min_score]
        scores, kinds = probabilities[order].max(axis=1), probabilities[order].argmax(axis=1)
        center, size = centered[order, :2], centered[order, 2:]
        boxes = np.clip(np.hstack([center - size / 2, center + size / 2]), 0, 1)

        # On small inputs DETR now and then reports a thing twice, or as both a cat and a dog.
        kept = unsuppressed(boxes, kinds, alike=0.65, unlike=0.92)
        boxes = boxes * [photo.width, photo.height, photo.width, photo.height]
        corners = np.hstack([np.floor(boxes[:, :2]), np.ceil(boxes[:, 2:])]).astype(int).tolist()
        return [DetectedObject(LABELS[kinds[i]], round(float(scores[i]), 3), tuple(corners[i])) for i in kept]


def detector_inputs(photo: Photo, cells: int = CELLS) -> dict[str, Array]:
    """The photo on a grid of about so many cells, whatever its shape, so that every photo costs the same."""
    aspect = min(max(photo.width / photo.height, 1 / 6), 6)
    rows = round((cells / aspect) ** 0.5)
    columns = round(cells / rows)
    resized = photo.pixels.resize((columns * STRIDE, rows * STRIDE), Image.Resampling.BICUBIC)
    return {"pixels": np.asarray(resized)[None], "positions": _positions(rows, columns)}


@lru_cache(maxsize=32)
def _positions(rows: int, columns: int) -> Array:
    """DETR's sine encoding of each cell's row, then column."""

    def encode(count: int) -> Array:
        angles = np.arange(1, count + 1)[:, None] / count * 2 * np.pi / 10000 ** (np.arange(64) / 64)
        return np.stack([np.sin(angles), np.cos(angles)], axis=-1).reshape(count, 128)

    both = np.hstack([np.repeat(encode(rows), columns, axis=0), np.tile(encode(columns), (rows, 1))])
    return both[None].astype(np.float32)


def _write_graph(weights: Mapping[str, Array], int8: bool) -> "onnx.ModelProto":
    from cgvqg.vision.detr_graph import detr

    return detr(weights, json.loads(RANGES.read_bytes()) if int8 else None)
