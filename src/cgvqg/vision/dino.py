"""DINOv2's features of a photo and its boxes, for the models whose config names them."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from cgvqg.arrays import Array
from cgvqg.images import Photo
from cgvqg.vision.boxes import patch_shares
from cgvqg.vision.checkpoints import DINO, Folder
from cgvqg.vision.graph_cache import open_graph

if TYPE_CHECKING:
    import onnx

GRID = 14  # patches a side
PATCH = 14  # pixels a side
WIDTH = 384


class Dino:
    def __init__(self, device: str = "cpu", threads: int | None = None, folder: Folder = None) -> None:
        self._session = open_graph(DINO, _write_graph, device, threads, folder)

    def describe(self, photo: Photo, boxes: Array) -> Array:
        """A vector for each box, given in fractions of the photo. The first box is the whole photo."""
        square = photo.pixels.resize((GRID * PATCH, GRID * PATCH), Image.Resampling.BICUBIC)
        tokens = self._session(pixels=np.asarray(square)[None])[0][0]
        shares = patch_shares(boxes, GRID)
        # einsum, unlike @, wakes no BLAS threads to compete with the runtime's.
        vectors = _standardized(np.einsum("bp,pw->bw", shares, tokens[1:]))
        vectors[0] += _standardized(tokens[0])
        return _standardized(vectors)


def _standardized(vectors: Array) -> Array:
    return np.asarray(vectors / np.sqrt(np.square(vectors).mean(axis=-1, keepdims=True) + 1e-12))


def _write_graph(weights: Mapping[str, Array], int8: bool) -> "onnx.ModelProto":
    from cgvqg.vision.dino_graph import dino

    return dino(weights, GRID, int8)
