"""From evidence to the chance of being right: logistic models with named weights.

benchmarks/calibration.py fits the scene's, and benchmarks/answer_calibration.py those of a language model.
"""

import json
import math
from collections.abc import Mapping
from functools import cache

from safetensors.numpy import load_file

from cgvqg.arrays import Array
from cgvqg.scene.vocabulary import TABLES

WEIGHTS = TABLES / "calibration.json"
PROBES = TABLES / "probes.safetensors"

Evidence = Mapping[str, float]


def log_odds(probability: float) -> float:
    probability = min(max(probability, 0.001), 0.999)
    return math.log(probability / (1 - probability))


def chance(model: str, evidence: Evidence) -> float:
    weights = fitted()[model]
    total = sum(weights.get(name, 0.0) * value for name, value in evidence.items())
    return round(0.5 + 0.5 * math.tanh(total / 2), 3)


@cache
def fitted() -> dict[str, dict[str, float]]:
    models: dict[str, dict[str, float]] = json.loads(WEIGHTS.read_bytes())
    return models


@cache
def probes() -> dict[str, Array]:
    """For the aspects with checks enough: a row for each value, to multiply a region's vector by."""
    return {name: rows.astype("float32") for name, rows in load_file(PROBES).items()}
