"""Write a trained network as the three int8 ONNX graphs that asking runs."""

import logging
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import onnx
import torch
from onnxruntime.quantization import quantize_dynamic
from onnxscript.optimizer import optimize
from torch import Tensor, nn

from cgvqg.training.batches import Scenes
from cgvqg.training.guided import GuidedCgvqg
from cgvqg.vision.regions import GEOMETRY_WIDTH


def _read_photo(network: GuidedCgvqg, *regions: Tensor) -> tuple[Tensor, ...]:
    """A pass for each category, and a prompt for each category and region."""
    labels, geometry, appearance, meanings = (part[None] for part in regions)
    categories = torch.arange(len(network.prior))
    scenes = Scenes(labels, geometry, appearance, labels >= 0, meanings)
    encoded = network.encode(scenes, torch.zeros_like(categories), categories)
    context = network.photo_context(encoded.pooled[:, None].expand_as(encoded.regions), encoded.regions)
    return (
        (encoded.selector - network.prior).sigmoid(),
        network.focus_scores(encoded),
        network.start(encoded.category).tanh(),
        network.generator.context_gates(context),
        network.familiarity(appearance[0, 0]),
    )


def _read_facts(network: GuidedCgvqg, *facts: Tensor) -> tuple[Tensor, ...]:
    return (network.generator.context_gates(network.fact_context(*facts), bias=False),)


def _next_word(network: GuidedCgvqg, *inputs: Tensor) -> tuple[Tensor, ...]:
    return network.generator.step(*inputs)


class _Part(nn.Module):
    def __init__(self, network: GuidedCgvqg, function: Callable[..., tuple[Tensor, ...]]) -> None:
        super().__init__()
        self.network = network
        self.function = function

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        return self.function(self.network, *inputs)


def export_graphs(network: GuidedCgvqg, folder: Path) -> None:
    shape = network.shape

    def floats(width: int) -> Tensor:
        return torch.zeros(5, width)

    def numbers() -> Tensor:
        return torch.ones(5, dtype=torch.int64)

    lstm, meaning = shape.lstm_width, network.label_meanings.shape[1]
    regions = {
        "labels": numbers(),
        "geometry": floats(GEOMETRY_WIDTH),
        "appearance": floats(shape.appearance_width),
    }
    facts = {"aspect": numbers() - 1, "form": numbers(), "subject": floats(meaning), "other": floats(meaning)}
    memory = {"state": floats(lstm), "cell": floats(lstm), "gates": floats(4 * lstm)}
    _export(_Part(network, _read_photo), folder / "encoder.onnx", regions | {"meanings": floats(meaning)})
    _export(_Part(network, _read_facts), folder / "facts.onnx", facts)
    _export(_Part(network, _next_word), folder / "generator.onnx", {"word": numbers(), **memory})


def _export(part: _Part, path: Path, inputs: dict[str, Tensor]) -> None:
    axes = tuple({0: torch.export.Dim.DYNAMIC} for _ in inputs)
    logging.disable(logging.WARNING)  # the exporter and the quantizer advise their own developers at length
    try:
        with warnings.catch_warnings(action="ignore"):
            program: Any = torch.onnx.export(
                part.eval(),
                tuple(inputs.values()),
                input_names=list(inputs),
                dynamic_shapes=(axes,),
                verbose=False,
            )
            # Slices of a weight must become constants to be quantized, and by default large ones do not.
            optimize(program.model, input_size_limit=2**28, output_size_limit=2**28)
            quantize_dynamic(
                _plain(program.model_proto),
                path,
                op_types_to_quantize=["MatMul"],
                per_channel=True,
                reduce_range=True,  # without VNNI, x86's int8 multiply saturates on the full range
            )
    finally:
        logging.disable(logging.NOTSET)


def _plain(model: onnx.ModelProto) -> onnx.ModelProto:
    """Without the exporter's notes, which hold paths of the machine that trained it."""
    graph = model.graph
    del graph.value_info[:]
    parts: list[Any] = [model, graph, *graph.node, *graph.input, *graph.output, *graph.initializer]
    for each in parts:
        del each.metadata_props[:]
    return model
