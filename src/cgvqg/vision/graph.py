"""Write an ONNX graph from a checkpoint's tensors, in float or in int8.

The hub has the vision models as PyTorch checkpoints only. Writing their graphs here keeps PyTorch out of
the install, and lets us choose what is quantized and what is left out.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import onnx
from onnx import helper
from PIL import Image

from cgvqg.arrays import Array

# Weights use 7 of their 8 bits: without VNNI, x86's int8 multiply saturates on the full range.
WEIGHT_LIMIT = 63
RUNTIME_OPS = "com.microsoft"


class Graph:
    """Each method adds nodes and returns the name of their output."""

    def __init__(self, weights: Mapping[str, Array], int8: bool) -> None:
        self.weights = weights
        self.int8 = int8
        # Filled in place: `make_graph` and `make_model` would each copy all the weights.
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid(RUNTIME_OPS, 1)]
        self._model = onnx.ModelProto(opset_import=opsets, ir_version=9, graph=onnx.GraphProto(name="cgvqg"))
        self._nodes, self._constants = self._model.graph.node, self._model.graph.initializer

    def input(self, name: str, dtype: type, shape: Sequence[int | str]) -> str:
        kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._model.graph.input.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def op(self, kind: str, *inputs: str | Array, **attributes: Any) -> str:
        return self.ops(kind, 1, *inputs, **attributes)[0]

    def ops(self, kind: str, count: int, *inputs: str | Array, **attributes: Any) -> list[str]:
        """A node with several outputs."""
        names = [each if isinstance(each, str) else self.constant(each) for each in inputs]
        outputs = [f"{kind}_{len(self._nodes)}_{number}" for number in range(count)]
        self._nodes.append(helper.make_node(kind, names, outputs, **attributes))
        return outputs

    def constant(self, value: Array) -> str:
        name = f"constant_{len(self._constants)}"
        kind = helper.np_dtype_to_tensor_dtype(value.dtype)
        self._constants.add(name=name, data_type=kind, dims=value.shape).raw_data = value.tobytes()
        return name

    def reshape(self, x: str, *shape: int) -> str:
        return self.op("Reshape", x, np.array(shape))

    def split(self, x: str, parts: int) -> list[str]:
        return self.ops("Split", parts, x, axis=-1, num_outputs=parts)

    def normalized_pixels(self, height: int | str, width: int | str) -> str:
        """The input `pixels`, RGB bytes, scaled as models trained on ImageNet expect."""
        pixels = self.input("pixels", np.uint8, [1, height, width, 3])
        mean = np.array([0.485, 0.456, 0.406], np.float32) * 255
        deviation = np.array([0.229, 0.224, 0.225], np.float32) * 255
        planes = self.op("Cast", self.op("Transpose", pixels, perm=[0, 3, 1, 2]), to=onnx.TensorProto.FLOAT)
        # The runtime would move a Sub and a Mul before the Transpose, where they take ten times as long.
        return self.op("BatchNormalization", planes, mean * 0 + 1, mean * 0, mean, deviation**2)

    def rounded(self, x: str, low: float, high: float) -> str:
        """Pass `x` through 256 levels. The runtime fuses what lies between two of these into int8 kernels."""
        scale = np.array((high - low) / 255, np.float32)
        zero = np.array(round(-low / float(scale)), np.uint8)
        return self.op("DequantizeLinear", self.op("QuantizeLinear", x, scale, zero), scale, zero)

    def conv(self, x: str, weight: Array, bias: Array, stride: int, input_scale: float | None) -> str:
        shape = {"strides": [stride] * 2, "pads": [weight.shape[-1] // 2] * 4}
        if input_scale is None:
            return self.op("Conv", x, weight, bias, **shape)
        levels, scale = _quantized(weight)
        bias_scale = scale * np.float32(input_scale)
        bias_levels = np.round(bias / bias_scale).astype(np.int32)
        return self.op(
            "Conv",
            x,
            self.op("DequantizeLinear", levels, scale, np.zeros(len(scale), np.int8), axis=0),
            self.op("DequantizeLinear", bias_levels, bias_scale, np.zeros(len(scale), np.int32), axis=0),
            **shape,
        )

    def affine(self, x: str, weight: Array, bias: Array, exact: bool = False) -> str:
        if exact or not self.int8:
            return self.op("Add", self.op("MatMul", x, weight.T), bias)
        levels, scale = _quantized(weight)
        return self.op("DynamicQuantizeMatMul", x, levels.T, scale, "", bias, domain=RUNTIME_OPS)

    def linear(self, x: str, name: str, exact: bool = False) -> str:
        return self.affine(x, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"], exact)

    def layer_norm(self, x: str, name: str, epsilon: float = 1e-5) -> str:
        scale, shift = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        return self.op("LayerNormalization", x, scale, shift, epsilon=epsilon)

    def attention(self, query_key_value: Iterable[str], heads: int, bias: str | None = None) -> str:
        inputs = *query_key_value, *(["", "", bias] if bias else [])
        return self.op("MultiHeadAttention", *inputs, num_heads=heads, domain=RUNTIME_OPS)

    def finish(self, **outputs: str) -> onnx.ModelProto:
        for name, x in outputs.items():
            self._nodes.append(helper.make_node("Identity", [x], [name]))
            self._model.graph.output.append(helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None))
        return self._model


def resampled(positions: Array, grid: int) -> Array:
    """Position embeddings that were learned on one square grid, sampled on another."""
    side = round(len(positions) ** 0.5)
    planes = map(Image.fromarray, positions.T.reshape(-1, side, side))
    small = [np.asarray(plane.resize((grid, grid), Image.Resampling.BICUBIC)) for plane in planes]
    return np.reshape(small, (-1, grid * grid)).T


def _quantized(weight: Array) -> tuple[Array, Array]:
    """Levels, and a scale for each output channel."""
    rows = weight.reshape(len(weight), -1)
    scale = np.maximum(np.abs(rows).max(axis=1), 1e-4).astype(np.float32) / WEIGHT_LIMIT
    return np.round(rows / scale[:, None]).astype(np.int8).reshape(weight.shape), scale
