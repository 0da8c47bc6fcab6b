"""DETR with a ResNet-50 (Carion et al. 2020) as an ONNX graph."""

from collections.abc import Mapping

import numpy as np
import onnx

from cgvqg.arrays import Array
from cgvqg.vision.graph import Graph

BACKBONE = "model.backbone.conv_encoder.model"
DECODER_LAYERS = 4  # of 6. Each was trained to give the boxes, and at our sizes the last two add nothing.
Ranges = Mapping[str, tuple[float, float]]


class _ResNet:
    """The backbone. `ranges` has the calibrated range of each activation, and makes it int8."""

    def __init__(self, graph: Graph, ranges: Ranges | None) -> None:
        self.graph = graph
        self.ranges = ranges
        self.activations: dict[str, str] = {}
        self._scales: dict[str, float] = {}

    def __call__(self, pixels: str) -> str:
        x = self._conv(self._keep(pixels, "pixels"), "conv1", "bn1", stride=2)
        pooled = self.graph.op("MaxPool", x, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
        x = self._rounded(pooled, "conv1")
        for stage, blocks in enumerate([3, 4, 6, 3], 1):
            for block in range(blocks):
                stride = 2 if block == 0 and stage > 1 else 1
                x = self._bottleneck(x, f"layer{stage}.{block}", block == 0, stride)
        return x

    def _bottleneck(self, x: str, name: str, first: bool, stride: int) -> str:
        y = self._conv(x, f"{name}.conv1", f"{name}.bn1")
        y = self._conv(y, f"{name}.conv2", f"{name}.bn2", stride)
        y = self._conv(y, f"{name}.conv3", f"{name}.bn3", relu=False)
        if first:
            x = self._conv(x, f"{name}.downsample.0", f"{name}.downsample.1", stride, relu=False)
        return self._keep(self.graph.op("Relu", self.graph.op("Add", y, x)), name)

    def _conv(self, x: str, conv: str, norm: str, stride: int = 1, relu: bool = True) -> str:
        weights = self.graph.weights
        gain, shift, mean, variance = (
            weights[f"{BACKBONE}.{norm}.{part}"] for part in ("weight", "bias", "running_mean", "running_var")
        )
        gain = gain / np.sqrt(variance + 1e-5)
        kernel = weights[f"{BACKBONE}.{conv}.weight"] * gain[:, None, None, None]
        y = self.graph.conv(x, kernel, shift - mean * gain, stride, self._scales.get(x))
        return self._keep(self.graph.op("Relu", y) if relu else y, conv)

    def _keep(self, x: str, name: str) -> str:
        self.activations[name] = x
        return self._rounded(x, name)

    def _rounded(self, x: str, name: str) -> str:
        if self.ranges is None:
            return x
        low, high = self.ranges[name]
        x = self.graph.rounded(x, low, high)
        self._scales[x] = (high - low) / 255
        return x


def backbone_probe(weights: Mapping[str, Array]) -> onnx.ModelProto:
    """The float backbone with every activation as an output, for calibration."""
    graph = Graph(weights, int8=False)
    backbone = _ResNet(graph, None)
    backbone(graph.normalized_pixels("height", "width"))
    return graph.finish(**{f"range:{name}": x for name, x in backbone.activations.items()})


def detr(weights: Mapping[str, Array], ranges: Ranges | None) -> onnx.ModelProto:
    """Inputs `pixels` and `positions`; outputs `probabilities` and `boxes`, a row for each query."""
    graph = Graph(weights, int8=ranges is not None)
    features = _ResNet(graph, ranges)(graph.normalized_pixels("height", "width"))
    positions = graph.input("positions", np.float32, [1, "cells", 256])

    def attend(x: str, query: str, key: str, value: str, name: str) -> str:
        parts = (
            graph.linear(part, f"{name}.{p}_proj") for p, part in zip("qkv", (query, key, value), strict=True)
        )
        attended = graph.linear(graph.attention(parts, heads=8), f"{name}.out_proj")
        return graph.layer_norm(graph.op("Add", x, attended), f"{name}_layer_norm")

    def feed_forward(x: str, name: str) -> str:
        y = graph.linear(graph.op("Relu", graph.linear(x, f"{name}.fc1")), f"{name}.fc2")
        return graph.layer_norm(graph.op("Add", x, y), f"{name}.final_layer_norm")

    cells = graph.reshape(graph.op("Transpose", features, perm=[0, 2, 3, 1]), 1, -1, 2048)
    projection = weights["model.input_projection.weight"].reshape(256, 2048)
    memory = graph.affine(cells, projection, weights["model.input_projection.bias"])
    for layer in range(6):
        name = f"model.encoder.layers.{layer}"
        placed = graph.op("Add", memory, positions)
        memory = feed_forward(attend(memory, placed, placed, memory, f"{name}.self_attn"), name)

    placed_memory = graph.op("Add", memory, positions)
    table = weights["model.query_position_embeddings.weight"][None]
    queries, x = graph.constant(table), graph.constant(np.zeros_like(table))
    for layer in range(DECODER_LAYERS):
        name = f"model.decoder.layers.{layer}"
        placed = graph.op("Add", x, queries)
        x = attend(x, placed, placed, x, f"{name}.self_attn")
        x = attend(x, graph.op("Add", x, queries), placed_memory, memory, f"{name}.encoder_attn")
        x = feed_forward(x, name)
    x = graph.layer_norm(x, "model.decoder.layernorm")

    logits = graph.linear(x, "class_labels_classifier", exact=True)
    for layer in range(3):
        x = graph.linear(graph.op("Relu", x) if layer else x, f"bbox_predictor.layers.{layer}", exact=True)
    return graph.finish(probabilities=graph.op("Softmax", logits), boxes=graph.op("Sigmoid", x))
