"""Read the TSV files of bottom-up object features (Anderson et al. 2018), theirs or LXMERT's."""

import base64
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from cgvqg.datasets.examples import Example
from cgvqg.datasets.finder import photo_id
from cgvqg.errors import CgvqgError

COLUMNS = "img_id img_h img_w objects_id objects_conf attrs_id attrs_conf num_boxes boxes features"
ORIGINAL_COLUMNS = "image_id image_w image_h num_boxes boxes features"
MAX_ROW_BYTES = 64 * 2**20  # a row of 100 objects takes 1 MB


@dataclass(frozen=True, slots=True)
class BottomUpObjects:
    image_id: str
    width: int
    height: int
    labels: NDArray[np.int64]  # (K,) indexes of Visual Genome's 1,600 classes; all 0 if the file has none
    scores: NDArray[np.float32]  # (K,)
    boxes: NDArray[np.float32]  # (K, 4) left, top, right, bottom, as fractions of the photo
    features: NDArray[np.float32]  # (K, width)


class BottomUpFeatures:
    """Holds where each image's row starts, and reads a row when asked: the files run to tens of GB."""

    def __init__(self, *paths: Path) -> None:
        self._places: dict[str, tuple[Path, int, int]] = {}
        for path in paths:
            self._places.update(_index(path))

    def __iter__(self) -> Iterator[BottomUpObjects]:
        return (_read_row(*place) for place in self._places.values())

    def __contains__(self, image: Example | str) -> bool:
        return self._place(image) is not None

    def get(self, image: Example | str) -> BottomUpObjects | None:
        """The row of an example, a photo's name or an id. "COCO_val2014_000000000042" and "42" are alike."""
        place = self._place(image)
        return _read_row(*place) if place else None

    def _place(self, image: Example | str) -> tuple[Path, int, int] | None:
        if isinstance(image, str):
            return self._places.get(photo_id(image))
        return self._place(image.key) or (self._place(image.photo.name) if image.photo else None)


def _index(path: Path) -> Iterator[tuple[str, tuple[Path, int, int]]]:
    offset = rows = 0
    try:
        with path.open("rb", buffering=2**20) as file:
            for number, line in enumerate(iter(lambda: file.readline(MAX_ROW_BYTES), b""), 1):
                name = line[: line.find(b"\t")].decode("utf-8-sig", "replace")
                if not line.isspace() and name not in ("img_id", "image_id"):
                    if line.count(b"\t") + 1 not in (6, 10) or len(line) == MAX_ROW_BYTES:
                        raise CgvqgError(
                            f"{path}, line {number}: not a row of the six columns {ORIGINAL_COLUMNS}, "
                            f"or of the ten {COLUMNS}"
                        )
                    rows += 1
                    yield photo_id(name), (path, offset, number)
                offset += len(line)
    except OSError as error:
        raise CgvqgError(f"{path}: {error.strerror}") from None
    if not rows:
        raise CgvqgError(f"{path}: holds no rows of features")


def _read_row(path: Path, offset: int, number: int) -> BottomUpObjects:
    with path.open("rb", buffering=2**16) as file:
        file.seek(offset)
        line = file.readline(MAX_ROW_BYTES)
    try:
        cells = line.strip().split(b"\t")
        labels = scores = None
        if len(cells) == 6:
            name, width, height, count, boxes, features = cells
        else:
            name, height, width, labels, scores, _, _, count, boxes, features = cells
        size, objects = (int(width), int(height)), int(count)
        if min(*size, objects) < 1:
            raise ValueError("the width, the height and num_boxes must be above zero")
        pixels = np.frombuffer(_bytes(boxes), np.float32).reshape(objects, 4)
        return BottomUpObjects(
            name.decode("utf-8-sig"),
            *size,
            labels=np.frombuffer(_bytes(labels), np.int64).reshape(objects)
            if labels is not None
            else np.zeros(objects, np.int64),
            scores=np.frombuffer(_bytes(scores), np.float32).reshape(objects)
            if scores is not None
            else np.ones(objects, np.float32),
            boxes=(pixels / (size * 2)).astype(np.float32),
            features=np.frombuffer(_bytes(features), np.float32).reshape(objects, -1),
        )
    except ValueError as error:
        raise CgvqgError(f"{path}, line {number}: a damaged row of features: {error}") from None


def _bytes(cell: bytes) -> bytearray:
    # Extractors run under Python 3 write the cell as b'...'. A bytearray makes the array writable.
    return bytearray(base64.b64decode(cell.removeprefix(b"b'").removesuffix(b"'"), validate=True))
