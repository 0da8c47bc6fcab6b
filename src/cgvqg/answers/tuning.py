"""Fit a SmolVLM to the processor that it runs on."""

from typing import Any

import torch
from transformers import AttentionInterface

from cgvqg.answers import onednn


def fastest_dtype(device: torch.device) -> torch.dtype:
    """The weights' own bfloat16 where the hardware multiplies it. Emulated, it is slower than float32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.bfloat16 if native else torch.float32


def attend_head_by_head(
    module: torch.nn.Module,
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    attention_mask: torch.Tensor | None,
    scaling: float,
    **_: object,
) -> tuple[torch.Tensor, None]:
    """Attention for a batch of one. One head's scores fit a CPU's cache, which beats PyTorch's own kernel."""
    groups = (query[0] * scaling).reshape(key.shape[1], -1, *query.shape[2:])
    # oneDNN keeps a kernel for each shape. The photo's is fixed, but those of masked text vary without end.
    multiply = onednn.matmul if attention_mask is None and onednn.suits(query.dtype) else torch.matmul
    heads = []
    for queries, keys, values in zip(groups, key[0], value[0], strict=True):
        scores = multiply(queries, keys.T)
        if attention_mask is not None:
            scores += attention_mask[0]
        heads.append(multiply(scores.softmax(-1), values))
    return torch.cat(heads).transpose(0, 1)[None], None


def tune_for_cpu(model: Any) -> None:
    AttentionInterface.register("head_by_head", attend_head_by_head)
    model.set_attn_implementation("head_by_head")
    for layer in model.model.vision_model.encoder.layers:
        # On a CPU the exact GELU is faster than its tanh approximation, and within 0.0005 of it.
        layer.mlp.activation_fn = torch.nn.GELU()
    if onednn.suits(model.dtype):
        onednn.pack_linears(model)
