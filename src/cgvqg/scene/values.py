"""Which of an aspect's values a region shows."""

import math
from collections.abc import Sequence

import numpy as np

from cgvqg.arrays import Array, softmax
from cgvqg.scene.aspects import UNSUITED, Aspect
from cgvqg.scene.calibration import fitted, probes
from cgvqg.scene.embeddings import Embeddings
from cgvqg.scene.naming import SCALE
from cgvqg.scene.regions import SCENE, Looks, Region

SIGNS = ("region", "photo", "pixels")


def outcomes(aspect: Aspect) -> list[str]:
    return [*aspect.values, *[UNSUITED] * (UNSUITED not in aspect.values)]


def signs(looks: Looks, embeddings: Embeddings, aspect: Aspect, region: Region) -> Array:
    """By outcome and sign: its best sense's logit in the region and the photo, and its share of pixels."""
    found = np.zeros((len(outcomes(aspect)), len(SIGNS)))
    cosines = np.array([looks[each].cosines[embeddings.rows[aspect.id]] for each in (region, SCENE)])
    logits = SCALE * np.maximum.reduceat(cosines, aspect.first_senses, axis=1)
    found[: len(aspect.values), :2] = (logits - logits.mean(axis=1, keepdims=True)).T
    if aspect.category == "color":
        hues = looks.hues(region)
        hues[UNSUITED] = 1 - max(hues.values())
        for row, value in zip(found, outcomes(aspect), strict=True):
            parts = [hues.get(part, 0) for part in value.split(" and ")]
            row[2] = math.log(len(parts) * min(parts) + 0.03)
    return found


def value_chances(
    looks: Looks, embeddings: Embeddings, aspect: Aspect, region: Region, among: Sequence[str]
) -> dict[str, float]:
    # Its own calibration, or that of the aspect that it varies, or that for one which is not measured yet.
    model = next(name for name in (aspect.id, aspect.name, "look") if name in fitted())
    weights, values = fitted()[model], outcomes(aspect)
    logits = (signs(looks, embeddings, aspect, region) * [weights.get(sign, 0) for sign in SIGNS]).sum(axis=1)
    logits += [weights.get(f"value {value}", 0) for value in values]
    if model in probes() and len(probes()[model]) == len(values):
        logits += np.einsum("vw,w->v", probes()[model], looks[region].vector)
    kept = [number for number, value in enumerate(values) if value in (among or values) or value == UNSUITED]
    return dict(zip((values[number] for number in kept), softmax(logits[kept]).tolist(), strict=True))
