"""A small detector on the image tower's patches, as ONNX nodes. benchmarks/box_head.py trains it."""

from collections.abc import Sequence

import numpy as np

from cgvqg.arrays import Array
from cgvqg.vision.graph import Graph
from cgvqg.vision.proposals import CENTRES
from cgvqg.vision.siglip import GRID

BLOCKS = 3
SLOPES = (1, 0.5, 0.2, 0)  # by attention head: what a logit loses for each patch of distance
LARGEST_INPUT = 127 / 24  # standard deviations. Training keeps the features as bytes.


def attention_bias() -> Array:
    distances = GRID * np.linalg.norm(CENTRES[:, None] - CENTRES, axis=-1)
    return np.asarray(-np.multiply.outer([SLOPES], distances), np.float32)


def box_head(graph: Graph, layers: Sequence[str]) -> tuple[str, str]:
    """For each patch, the logit of each label, and the shift and the log size of its box."""
    weights, linear, norm = graph.weights, graph.linear, graph.layer_norm
    limit = np.array(LARGEST_INPUT, np.float32)
    standard = [
        graph.op("Clip", graph.op("Mul", graph.op("Add", x, -mean), 1 / deviation), np.array(-limit), limit)
        for x, mean, deviation in zip(layers, weights["mean"], weights["deviation"], strict=True)
    ]
    x = graph.op("Add", linear(graph.op("Concat", *standard, axis=2), "read"), weights["places"])
    bias = graph.constant(attention_bias())
    for name in (f"blocks.{number}" for number in range(BLOCKS)):
        parts = graph.split(linear(norm(x, f"{name}.norm1"), f"{name}.qkv"), 3)
        x = graph.op("Add", x, linear(graph.attention(parts, len(SLOPES), bias), f"{name}.out"))
        y = graph.op("Relu", linear(norm(x, f"{name}.norm2"), f"{name}.fc1"))
        x = graph.op("Add", x, linear(y, f"{name}.fc2"))
    x = norm(x, "norm")
    labels = graph.op("Add", linear(x, "labels"), linear(standard[-1], "direct"))
    return labels, linear(x, "boxes", exact=True)
