"""Arithmetic on boxes: left, top, right and bottom along the last axis."""

import numpy as np

from cgvqg.arrays import Array


def areas(boxes: Array) -> Array:
    return np.asarray((boxes[..., 2] - boxes[..., 0]) * (boxes[..., 3] - boxes[..., 1]))


def intersections(boxes: Array) -> Array:
    """The area that each pair of boxes shares."""
    low = np.maximum(boxes[:, None, :2], boxes[None, :, :2])
    high = np.minimum(boxes[:, None, 2:], boxes[None, :, 2:])
    return np.asarray(np.maximum(high - low, 0).prod(axis=-1))


def overlaps(boxes: Array) -> Array:
    """Intersection over union for each pair of boxes."""
    shared, area = intersections(boxes), areas(boxes)
    return np.asarray(shared / np.maximum(area[:, None] + area[None] - shared, 1e-9))


def unsuppressed(boxes: Array, kinds: Array, alike: float, unlike: float) -> list[int]:
    """Non-maximum suppression, with the overlap that makes one thing of two boxes of one kind, or of two."""
    same_thing = overlaps(boxes) > np.where(kinds[:, None] == kinds, alike, unlike)
    kept, suppressed = [], np.zeros(len(boxes), bool)
    for index in range(len(boxes)):
        if not suppressed[index]:
            kept.append(index)
            suppressed |= same_thing[index]
    return kept


def patch_shares(boxes: Array, grid: int) -> Array:
    """How much of each patch of a grid lies in each box. The boxes are fractions of the photo."""
    edges = np.arange(grid + 1) / grid
    inside = np.minimum(boxes[:, 2:, None], edges[1:]) - np.maximum(boxes[:, :2, None], edges[:-1])
    across, down = np.maximum(inside, 0).swapaxes(0, 1) * grid
    return np.asarray((down[:, :, None] * across[:, None, :]).reshape(len(boxes), grid * grid), np.float32)
