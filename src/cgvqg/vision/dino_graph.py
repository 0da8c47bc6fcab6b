"""DINOv2-small (Oquab et al. 2023) as an ONNX graph."""

from collections.abc import Mapping

import numpy as np
import onnx

from cgvqg.arrays import Array
from cgvqg.vision.dino import PATCH, WIDTH
from cgvqg.vision.graph import Graph, resampled


def dino(weights: Mapping[str, Array], grid: int, int8: bool) -> onnx.ModelProto:
    """Input `pixels`, `grid` patches a side; output `tokens`: the whole image's, then each patch's."""
    graph = Graph(weights, int8)
    pixels = graph.normalized_pixels(grid * PATCH, grid * PATCH)
    patches = graph.op("Transpose", graph.reshape(pixels, 3, grid, PATCH, grid, PATCH), perm=[1, 3, 0, 2, 4])
    projection = "embeddings.patch_embeddings.projection"
    x = graph.affine(
        graph.reshape(patches, 1, grid * grid, -1),
        weights[f"{projection}.weight"].reshape(WIDTH, -1),
        weights[f"{projection}.bias"],
        exact=True,
    )
    x = graph.op("Concat", weights["embeddings.cls_token"], x, axis=1)
    x = graph.op("Add", x, _positions(weights["embeddings.position_embeddings"][0], grid))

    def add_scaled(x: str, y: str, linear: str, scale: str) -> str:
        gain = weights[f"{scale}.lambda1"]
        weight, bias = weights[f"{linear}.weight"] * gain[:, None], weights[f"{linear}.bias"] * gain
        return graph.op("Add", x, graph.affine(y, weight, bias))

    for layer in range(12):
        name = f"encoder.layer.{layer}"
        y = graph.layer_norm(x, f"{name}.norm1", 1e-6)
        parts = (graph.linear(y, f"{name}.attention.attention.{part}") for part in ("query", "key", "value"))
        x = add_scaled(
            x, graph.attention(parts, heads=6), f"{name}.attention.output.dense", f"{name}.layer_scale1"
        )
        y = graph.op("Gelu", graph.linear(graph.layer_norm(x, f"{name}.norm2", 1e-6), f"{name}.mlp.fc1"))
        x = add_scaled(x, y, f"{name}.mlp.fc2", f"{name}.layer_scale2")
    return graph.finish(tokens=graph.layer_norm(x, "layernorm", 1e-6))


def _positions(table: Array, grid: int) -> Array:
    """The learned 37 x 37 position embeddings, sampled on our grid."""
    return np.concatenate([table[:1], resampled(table[1:], grid)])
