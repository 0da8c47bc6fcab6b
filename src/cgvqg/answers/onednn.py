"""Multiply float32 matrices with oneDNN, through the operators that torch.compile uses.

Left to itself PyTorch calls MKL, which lays the weights out anew on every call and leaves AMD's AVX-512 idle.
"""

from functools import cache
from typing import Any

import torch


def suits(dtype: torch.dtype) -> bool:
    """bfloat16 goes to oneDNN already, and only builds for x86 have MKL."""
    backends: tuple[Any, ...] = torch.backends.mkl, torch.backends.mkldnn
    return (
        dtype == torch.float32 and all(backend.is_available() for backend in backends) and _operators_work()
    )


@cache
def _operators_work() -> bool:
    """They are private, so any release of PyTorch may drop or change them."""
    inputs, weight = torch.arange(6.0).reshape(2, 3), torch.arange(12.0).reshape(4, 3)
    try:
        packed = _linear(inputs, torch.ops.mkldnn._reorder_linear_weight(weight), torch.ones(4))
        return torch.equal(packed, inputs @ weight.T + 1) and torch.equal(
            matmul(inputs, weight.T), packed - 1
        )
    except (AttributeError, RuntimeError, TypeError):
        return False


def matmul(left: torch.Tensor, right: torch.Tensor) -> torch.Tensor:
    return _linear(left, right.T.contiguous(), None)


def _linear(inputs: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None) -> torch.Tensor:
    outputs: torch.Tensor = torch.ops.mkldnn._linear_pointwise(inputs, weight, bias, "none", [], "")
    return outputs


class PackedLinear(torch.nn.Module):
    def __init__(self, layer: Any) -> None:
        super().__init__()
        self._packed = torch.ops.mkldnn._reorder_linear_weight(layer.weight.detach())
        self._bias = layer.bias

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        return _linear(inputs, self._packed, self._bias)


def pack_linears(model: torch.nn.Module) -> None:
    """By name, so that each layer's old weights are freed before the next is packed."""
    for name in [name for name, module in model.named_modules() if isinstance(module, torch.nn.Linear)]:
        model.set_submodule(name, PackedLinear(model.get_submodule(name)))
