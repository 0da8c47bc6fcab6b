"""SigLIP 2's image tower: one pass over a photo gives a vector for it, and for any box in it."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from PIL import Image

from cgvqg.arrays import Array, softmax
from cgvqg.vision.checkpoints import IMAGE_TOWER, Folder
from cgvqg.vision.graph_cache import Model, open_graph

if TYPE_CHECKING:
    import onnx

GRID = 14  # patches a side
SIDE = 16 * GRID
WIDTH = 768
RANGES = Path(__file__).with_name("siglip_ranges.safetensors")
BOX_HEAD = Path(__file__).with_name("box_head.safetensors")


class Seen(NamedTuple):
    """A row for each region."""

    vectors: Array  # of length 1
    cosines: Array  # with each text


@dataclass(frozen=True)
class Patches:
    """One photo as the tower saw it."""

    features: Array  # by patch, row by row
    attention: Array  # by patch and head
    label_logits: Array  # the box head's, by patch and label
    boxes: Array  # the box head's, as `proposals` reads them
    head: Model

    def whole(self, texts: Array) -> Seen:
        return self._pooled(softmax(self.attention.T)[:, None], texts)

    def pool(self, shares: Array, texts: Array) -> Seen:
        """A region is a row of weights on the patches.

        The head's own attention is left out, since it is drawn to the few patches that sum up the photo.
        """
        shares = (shares + 1e-9) / (shares + 1e-9).sum(axis=1, keepdims=True)
        return self._pooled(np.broadcast_to(shares, (self.attention.shape[1], *shares.shape)), texts)

    def _pooled(self, by_head: Array, texts: Array) -> Seen:
        shares = np.ascontiguousarray(by_head, np.float32)
        return Seen(*self.head(patches=self.features, shares=shares, texts=texts))


class ImageTower:
    def __init__(self, device: str = "cpu", threads: int | None = None, folder: Folder = None) -> None:
        self._tower = open_graph(IMAGE_TOWER, _write_tower, device, threads, folder, "-tower")
        # Its many small calls would spend longer on the way to a GPU than they take.
        self._head = open_graph(IMAGE_TOWER, _write_head, "cpu", threads, folder, "-pooling")

    def encode(self, image: Image.Image) -> Patches:
        features, attention, label_logits, boxes = self._tower(pixels=tower_pixels(image))
        return Patches(features, attention, label_logits, boxes, self._head)


def tower_pixels(image: Image.Image) -> Array:
    return np.asarray(image.resize((SIDE, SIDE), Image.Resampling.BILINEAR))[None]


def _write_tower(weights: Mapping[str, Array], int8: bool) -> "onnx.ModelProto":
    from safetensors.numpy import load_file

    from cgvqg.vision.siglip_graph import image_tower

    return image_tower(weights, load_file(RANGES), load_file(BOX_HEAD), int8)


def _write_head(weights: Mapping[str, Array], int8: bool) -> "onnx.ModelProto":
    from cgvqg.vision.siglip_graph import pooling_head

    return pooling_head(weights, int8)
