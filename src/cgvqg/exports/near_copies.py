"""Find the photos that are one picture: resized, saved again, brightened, mirrored or trimmed.

A view of a photo is described by its lowest spatial frequencies, as in pHash. Two photos are near-copies
if the descriptions of any two of their views point the same way.
"""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from cgvqg.errors import PhotoError
from cgvqg.exports.photos import on_every_core
from cgvqg.images import read_photo

SIDE = 32
MARGINS = (0, 0.04, 0.08)  # trimmed from each side, for a view each. The whole photo mirrored is one more.
VIEWS = len(MARGINS) + 1
MIN_COSINE = 0.8
MIN_CONTRAST = 1.0  # in gray levels: a blank photo has no picture to compare
LENGTH = 127  # of a description, which is held in bytes
# Comparing all pairs would take quadratic time. Each round sorts the views by the signs of other frequencies,
# and compares each with its neighbors only.
ROUNDS, NEIGHBORS, SORT_BITS, MAX_OTHER_SIGNS = 32, 8, 24, 18
BATCH, CHUNK = 16, 2**16

_ORDERS = np.arange(8)
_COSINES = np.cos(np.pi * np.outer(_ORDERS, np.arange(SIDE) + 0.5) / SIDE)
# In photos, amplitude falls with frequency. Undoing that keeps sky above ground from making two alike.
_WEIGHTS = np.hypot(*np.meshgrid(_ORDERS, _ORDERS))


def near_copies(paths: Iterable[Path]) -> list[int]:
    """For each photo, the place of the first one that it is a near-copy of, which may be its own."""
    paths, described = iter(paths), bytearray()
    for batch in on_every_core(_describe_all, iter(lambda: list(islice(paths, BATCH)), [])):
        described += batch
    views = np.frombuffer(described, np.int8).reshape(-1, _WEIGHTS.size)
    firsts = np.arange(len(views) // VIEWS)
    usable = np.flatnonzero(views.any(axis=1))
    signs = np.packbits(views > 0, axis=1).view(np.uint64).ravel()[usable]
    chance = np.random.RandomState(0)  # unlike a Generator's, its numbers are the same in every release
    for _ in range(ROUNDS):
        keys = np.zeros_like(signs)
        for bit in chance.permutation(64)[:SORT_BITS].tolist():
            keys = keys << 1 | signs >> bit & 1
        order = np.argsort(keys, kind="stable")
        ranked, ranked_signs = usable[order], signs[order]
        for step in range(1, NEIGHBORS + 1):
            close = np.flatnonzero(
                np.bitwise_count(ranked_signs[step:] ^ ranked_signs[:-step]) <= MAX_OTHER_SIGNS
            )
            for start in range(0, len(close), CHUNK):
                places = close[start : start + CHUNK]
                _join_alike(firsts, views, ranked[places], ranked[places + step])
    return [int(first) for first in firsts]


def _describe_all(paths: list[Path]) -> bytes:
    return b"".join(_describe(path).tobytes() for path in paths)


def _describe(path: Path) -> NDArray[np.int8]:
    """Zeros, which match nothing, for a photo that is blank or not at hand."""
    try:
        gray = read_photo(path, at_least=(2 * SIDE, 2 * SIDE)).pixels.convert("L")
    except (PhotoError, ValueError):  # a format that needs the pixels reports it
        return np.zeros((VIEWS, _WEIGHTS.size), np.int8)
    width, height = gray.size
    boxes = [(m * width, m * height, (1 - m) * width, (1 - m) * height) for m in MARGINS]
    small = [np.asarray(gray.resize((SIDE, SIDE), Image.Resampling.BILINEAR, box)) for box in boxes]
    views = np.array([*small, small[0][:, ::-1]], float)
    spectra = (_COSINES @ views @ _COSINES.T * _WEIGHTS).reshape(VIEWS, -1)
    spectra = np.sign(spectra) * np.sqrt(
        np.abs(spectra)
    )  # or one strong edge, such as a horizon, would decide
    lengths = np.linalg.norm(spectra, axis=1, keepdims=True)
    lengths[views.std(axis=(1, 2)) < MIN_CONTRAST] = np.inf
    described: NDArray[np.int8] = np.rint(LENGTH * spectra / np.maximum(lengths, 1)).astype(np.int8)
    return described


def _join_alike(
    firsts: NDArray[np.intp], views: NDArray[np.int8], one: NDArray[np.intp], other: NDArray[np.intp]
) -> None:
    """Merge the groups of those pairs of views that are alike."""
    apart = firsts[one // VIEWS] != firsts[other // VIEWS]
    one, other = one[apart], other[apart]
    alike = np.einsum("ij,ij->i", views[one], views[other], dtype=np.int32) >= MIN_COSINE * LENGTH**2
    photos = np.stack([one[alike], other[alike]]) // VIEWS
    while ((groups := firsts[photos])[0] != groups[1]).any():
        np.minimum.at(firsts, groups.max(axis=0), groups.min(axis=0))
        while ((earlier := firsts[firsts]) != firsts).any():
            firsts[:] = earlier
