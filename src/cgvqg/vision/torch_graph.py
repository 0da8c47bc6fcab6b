"""Run our float ONNX graphs with PyTorch, a batch of photos at a time.

ONNX Runtime's CUDA build shares its files with its CPU build, so pip cannot keep both. PyTorch brings its own
CUDA libraries.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import onnx
import torch
from google.protobuf.message import DecodeError
from onnx import helper, numpy_helper
from torch import Tensor
from torch.nn import functional

from cgvqg.arrays import Array
from cgvqg.errors import CgvqgError
from cgvqg.runtime import DamagedGraphError


def _attention(
    query: Tensor, key: Tensor, value: Tensor, bias: Tensor | float = 0, *, num_heads: int
) -> Tensor:
    query, key, value = (torch.unflatten(x, -1, (num_heads, -1)).transpose(1, 2) for x in (query, key, value))
    logits: Tensor = query @ key.mT / query.shape[-1] ** 0.5
    return ((logits + bias).softmax(-1) @ value).transpose(1, 2).flatten(2)


def _batch_norm(x: Tensor, *statistics: Tensor) -> Tensor:
    scale, shift, mean, variance = (each[:, None, None] for each in statistics)
    return (x - mean) * (variance + 1e-5).rsqrt() * scale + shift


def _top(x: Tensor, count: list[int], largest: int) -> list[Tensor]:
    return [each[: count[0]] for each in x.sort(descending=bool(largest), stable=True)]


# Only what our graphs use, with the attributes that they set.
OPERATORS: dict[str, Callable[..., Any]] = {
    "Add": torch.add,
    "ArgMax": lambda x, axis, keepdims: x.argmax(axis, bool(keepdims)),
    "BatchNormalization": _batch_norm,
    "Cast": lambda x, to: x.float(),
    "Clip": torch.clamp,
    "Concat": lambda *parts, axis: torch.cat(parts, axis),
    "Conv": lambda x, weight, bias, strides, pads: functional.conv2d(x, weight, bias, strides, pads[:2]),
    "Div": torch.div,
    "Equal": torch.eq,
    "Expand": Tensor.expand,
    "FastGelu": lambda x: functional.gelu(x, approximate="tanh"),
    "Gather": lambda x, rows, axis=0: x.movedim(axis, 0)[rows].movedim(0, axis),
    "Gelu": functional.gelu,
    "Identity": lambda x: x,
    "LayerNormalization": lambda x, scale, shift, epsilon: torch.layer_norm(
        x, scale.shape, scale, shift, epsilon
    ),
    "Less": torch.lt,
    "Log": torch.log,
    "LpNormalization": lambda x: functional.normalize(x, dim=-1),
    "MatMul": torch.matmul,
    "MaxPool": lambda x, kernel_shape, strides, pads=(0, 0): torch.max_pool2d(
        x, kernel_shape, strides, pads[:2]
    ),
    "Mul": torch.mul,
    "MultiHeadAttention": _attention,
    "ReduceMax": lambda x, axes, keepdims: x.amax(axes, bool(keepdims)),
    "Relu": torch.relu,
    "Reshape": torch.reshape,
    "Sigmoid": torch.sigmoid,
    "Softmax": lambda x: x.softmax(-1),
    "Split": lambda x, axis, num_outputs: x.chunk(num_outputs, axis),
    "TopK": _top,
    "Transpose": lambda x, perm: x.permute(perm),
    "Where": torch.where,
}
TAKE_SIZES = ("Expand", "ReduceMax", "Reshape", "TopK")  # as their second input, which must be plain numbers


class TorchGraph:
    """The graphs are written for one photo. `vmap` gives them the batch's axis."""

    def __init__(self, path: Path, device: str) -> None:
        try:
            graph = onnx.load(path).graph
        except (OSError, DecodeError) as error:
            raise DamagedGraphError(f"{path}: cannot be loaded: {error}") from None
        if not graph.output:
            raise DamagedGraphError(f"{path}: cannot be loaded: it is empty")
        self._device, self._outputs = device, [each.name for each in graph.output]
        sizes = {node.input[1] for node in graph.node if node.op_type in TAKE_SIZES}
        arrays = ((each.name, numpy_helper.to_array(each)) for each in graph.initializer)
        self._constants = {name: x.tolist() if name in sizes else self._tensor(x) for name, x in arrays}
        last_use = {name: number for number, node in enumerate(graph.node) for name in node.input}
        self._steps = [
            (
                OPERATORS[node.op_type],
                list(filter(None, node.input)),
                {each.name: helper.get_attribute_value(each) for each in node.attribute},
                list(node.output),
                {name for name in node.input if name and last_use[name] == number},
            )
            for number, node in enumerate(graph.node)
        ]

    def __call__(self, inputs: dict[str, Array]) -> list[Array]:
        try:
            with torch.no_grad():
                outputs = torch.vmap(self._one)({name: self._tensor(x) for name, x in inputs.items()})
                return [each.cpu().numpy() for each in outputs]
        except RuntimeError as error:
            raise self._failure(error) from None

    def _one(self, inputs: dict[str, Tensor]) -> list[Tensor]:
        values = self._constants | inputs
        for operator, names, attributes, outputs, spent in self._steps:
            made = operator(*(values[name] for name in names), **attributes)
            values.update(zip(outputs, made if len(outputs) > 1 else [made], strict=True))
            for name in spent:  # or a batch would hold every layer's activations at once
                del values[name]
        return [values[name] for name in self._outputs]

    def _tensor(self, array: Array) -> Tensor:
        try:
            return torch.tensor(array, device=self._device)
        except RuntimeError as error:
            raise self._failure(error) from None

    def _failure(self, error: RuntimeError) -> CgvqgError:
        advice = "lower --workers" if isinstance(error, torch.OutOfMemoryError) else "leave out --device cuda"
        return CgvqgError(f"the GPU failed ({str(error).splitlines()[0]}): {advice}")
