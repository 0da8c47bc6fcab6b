"""The box head's proposals: rough detections that cost next to nothing beside the detector's."""

from typing import NamedTuple

import numpy as np

from cgvqg.arrays import sigmoid
from cgvqg.vision.boxes import unsuppressed
from cgvqg.vision.labels import LABELS
from cgvqg.vision.siglip import GRID, Patches

CENTRES = (np.indices((GRID, GRID), np.float32)[::-1].reshape(2, -1).T + 0.5) / GRID  # x and y, by patch
LEAST_LOGIT = -3.5
MOST_CANDIDATES = 150


class Proposal(NamedTuple):
    label: str
    chance: float  # that there is such a thing
    box: tuple[float, float, float, float]  # in fractions of the photo


def proposals(patches: Patches) -> list[Proposal]:
    """Surest first."""
    logits = patches.label_logits.ravel()
    found = np.flatnonzero(logits > LEAST_LOGIT)
    found = found[np.argsort(-logits[found], kind="stable")[:MOST_CANDIDATES]]
    places, kinds = np.divmod(found, len(LABELS))
    shift, size = np.hsplit(patches.boxes[places], 2)
    centre, half = CENTRES[places] + 0.1 * shift, np.exp(size - 2)
    boxes = np.hstack([centre - half, centre + half]).clip(0, 1)
    chances = sigmoid(logits[found]).tolist()
    return [
        Proposal(LABELS[kinds[i]], chances[i], tuple(boxes[i].tolist()))
        for i in unsuppressed(boxes, kinds, alike=0.45, unlike=0.85)
    ]
