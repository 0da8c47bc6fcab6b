"""SigLIP 2's towers (Tschannen et al. 2025) as ONNX graphs."""

from collections.abc import Mapping

import numpy as np
import onnx

from cgvqg.arrays import Array
from cgvqg.vision.box_head_graph import box_head
from cgvqg.vision.graph import RUNTIME_OPS, Graph
from cgvqg.vision.merging import Tokens
from cgvqg.vision.siglip import GRID

WIDTH, HEADS, LAYERS, PATCH = 768, 12, 12, 16
EPSILON = 1e-6
MERGES = {7: 64, 9: 40}  # tokens fewer, by layer. Early layers bear merging badly.
TAPS = (3, 6, 9)  # the layers whose inputs the box head reads, beside the last one's output
Ranges = Mapping[str, Array]  # the largest input in each channel, by linear layer
Merges = Mapping[int, int]


class _Transformer:
    """The layers that both towers have. `ranges` smooths them for int8 (SmoothQuant, Xiao et al. 2023).

    A few channels reach 1,700, and would leave the others no levels. Half of each channel's range is moved
    into the weights that read it.
    """

    def __init__(self, graph: Graph, ranges: Ranges | None = None) -> None:
        self.graph, self.ranges = graph, ranges
        self.inputs: dict[str, str] = {}
        self.taps: list[str] = []

    def __call__(self, x: str, count: int, merges: Merges) -> str:
        graph, tokens = self.graph, Tokens(self.graph, count)
        for layer in range(LAYERS):
            name = f"encoder.layers.{layer}"
            y = self._normed(x, f"{name}.layer_norm1", *(f"{name}.self_attn.{p}_proj" for p in "qkv"))
            if layer in TAPS:
                self.taps.append(tokens.by_patch(self.inputs[f"{name}.layer_norm1"]))
            query, key, value = graph.split(y, 3)
            y = graph.attention((query, key, value), HEADS, tokens.attention_bias())
            x = graph.op("Add", x, graph.linear(y, f"{name}.self_attn.out_proj"))
            if layer in merges:
                x = tokens.merge(x, key, merges[layer])
            x = self.feed_forward(x, f"{name}.layer_norm2", f"{name}.mlp")
        return tokens.by_patch(x)

    def feed_forward(self, x: str, norm: str, name: str) -> str:
        graph, weight = self.graph, self.graph.weights[f"{name}.fc2.weight"]
        y = graph.op("FastGelu", self._normed(x, norm, f"{name}.fc1"), domain=RUNTIME_OPS)
        self.inputs[f"{name}.fc2"] = y
        if self.ranges:
            scale = self._smoothing(f"{name}.fc2", weight)
            y, weight = graph.op("Mul", y, 1 / scale), weight * scale
        return graph.op("Add", x, graph.affine(y, weight, graph.weights[f"{name}.fc2.bias"]))

    def _normed(self, x: str, norm: str, *linears: str) -> str:
        """A layer norm, then the linear layers side by side."""
        weights = self.graph.weights
        weight, bias = (np.concatenate([weights[f"{n}.{p}"] for n in linears]) for p in ("weight", "bias"))
        scale = self._smoothing(norm, weight)
        gain, shift = weights[f"{norm}.weight"] / scale, weights[f"{norm}.bias"] / scale
        self.inputs[norm] = self.graph.op("LayerNormalization", x, gain, shift, epsilon=EPSILON)
        return self.graph.affine(self.inputs[norm], weight * scale, bias)

    def _smoothing(self, name: str, weight: Array) -> Array:
        if not self.ranges:
            return np.ones(weight.shape[1], np.float32)
        inputs = np.maximum(self.ranges[name].astype(np.float32), 0.1)
        return np.asarray(np.sqrt(inputs / np.maximum(np.abs(weight).max(axis=0), 1e-3)))


def _layers(transformer: _Transformer, merges: Merges) -> list[str]:
    """The patches at each of TAPS, and at the end."""
    graph, weights = transformer.graph, transformer.graph.weights
    pixels = graph.input("pixels", np.uint8, [1, GRID * PATCH, GRID * PATCH, 3])
    cut = graph.op("Transpose", graph.reshape(pixels, GRID, PATCH, GRID, PATCH * 3), perm=[0, 2, 1, 3])
    cut = graph.op("Cast", graph.reshape(cut, 1, GRID**2, -1), to=onnx.TensorProto.FLOAT)
    # The scaling of bytes to -1..1 is folded into the projection.
    kernel = weights["embeddings.patch_embedding.weight"].transpose(0, 2, 3, 1).reshape(WIDTH, -1)
    places = weights["embeddings.position_embedding.weight"]
    bias = weights["embeddings.patch_embedding.bias"] - kernel.sum(axis=1) + places
    x = transformer(graph.affine(cut, kernel / np.float32(127.5), bias, exact=True), GRID**2, merges)
    return [*transformer.taps, graph.layer_norm(x, "post_layernorm", EPSILON)]


def image_tower(
    weights: Mapping[str, Array],
    ranges: Ranges,
    head: Mapping[str, Array],
    int8: bool,
    merges: Merges = MERGES,
) -> onnx.ModelProto:
    """Input `pixels`; outputs `patches`, the pooling head's `attention`, and `labels` and `boxes`."""
    graph = Graph({**weights, **{name: each.astype(np.float32) for name, each in head.items()}}, int8)
    layers = _layers(_Transformer(graph, ranges), merges)
    patches = graph.reshape(layers[-1], GRID**2, WIDTH)
    labels, boxes = (graph.reshape(x, GRID**2, -1) for x in box_head(graph, layers))
    query, key, _ = np.split(weights["head.attention.in_proj_weight"], 3)
    probe = query @ weights["head.probe"].ravel() + weights["head.attention.in_proj_bias"][:WIDTH]
    # The probe is fixed, so each head's keys and query fold into one vector.
    folded = (probe[:, None] * key).reshape(HEADS, -1, WIDTH).sum(axis=1) / np.float32((WIDTH / HEADS) ** 0.5)
    attention = graph.op("MatMul", patches, folded.T)
    return graph.finish(patches=patches, attention=attention, labels=labels, boxes=boxes)


def tower_layers(weights: Mapping[str, Array], ranges: Ranges) -> onnx.ModelProto:
    """Input `pixels`; output `layers`, on which the box head is trained."""
    graph = Graph(weights, int8=True)
    return graph.finish(layers=graph.op("Concat", *_layers(_Transformer(graph, ranges), MERGES), axis=2))


def image_probe(weights: Mapping[str, Array]) -> onnx.ModelProto:
    """The float tower with the inputs of its linear layers as outputs, for calibration."""
    transformer = _Transformer(Graph(weights, int8=False))
    _layers(transformer, {})
    return transformer.graph.finish(**{f"range:{name}": x for name, x in transformer.inputs.items()})


def pooling_head(weights: Mapping[str, Array], int8: bool) -> onnx.ModelProto:
    """Inputs `patches`, `shares` by head, region and patch, and `texts`; outputs `vectors` and `cosines`."""
    graph = Graph(weights, int8)
    patches = graph.input("patches", np.float32, ["patches", WIDTH])
    shares = graph.input("shares", np.float32, [HEADS, "regions", "patches"])
    weight, bias = (weights[f"head.attention.in_proj_{part}"][2 * WIDTH :] for part in ("weight", "bias"))
    # Values are linear in the patches, so the few pooled vectors are projected, and not every patch.
    by_head = weight.reshape(HEADS, -1, WIDTH).transpose(0, 2, 1)
    values = graph.op("MatMul", graph.op("MatMul", shares, patches), by_head)
    values = graph.op("Add", graph.reshape(graph.op("Transpose", values, perm=[1, 0, 2]), -1, WIDTH), bias)
    x = graph.linear(values, "head.attention.out_proj")
    x = _Transformer(graph).feed_forward(x, "head.layernorm", "head.mlp")
    vectors = graph.op("LpNormalization", x)
    # NumPy would multiply these on BLAS threads, which then spin on the cores that the models need.
    cosines = graph.op("Gemm", vectors, graph.input("texts", np.float32, ["texts", WIDTH]), transB=1)
    return graph.finish(vectors=vectors, cosines=cosines)


def text_tower(weights: Mapping[str, Array]) -> onnx.ModelProto:
    """Input `tokens`, already embedded; output `vectors`. In float, since it runs once for each text."""
    graph = Graph(weights, int8=False)
    places = weights["embeddings.position_embedding.weight"]
    x = graph.op("Add", graph.input("tokens", np.float32, ["texts", *places.shape]), places)
    last = graph.op("Gather", _Transformer(graph)(x, len(places), {}), np.array(-1), axis=1)
    x = graph.linear(graph.layer_norm(last, "final_layer_norm", EPSILON), "head")
    return graph.finish(vectors=graph.op("LpNormalization", x))
