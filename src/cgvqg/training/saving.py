"""A network to a model folder, and back."""

import hashlib
from pathlib import Path
from typing import TYPE_CHECKING, Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save

from cgvqg.errors import CgvqgError
from cgvqg.files import written_whole
from cgvqg.questions.config import FORMAT, WEIGHTS, ModelConfig, Vocabulary
from cgvqg.training.guided import GuidedCgvqg

if TYPE_CHECKING:
    from cgvqg.training.paper.networks import Network


def save_model(
    network: "Network", vocabulary: Vocabulary, features: str, training: dict[str, Any], out: Path
) -> str:
    """Write the folder whole, and return the model's name."""
    halved = {name for name, _ in network.named_parameters()}
    weights = {
        name: (x.half() if name in halved else x).contiguous() for name, x in network.state_dict().items()
    }
    network.load_state_dict(weights)  # so that the graphs are made from the weights as they are stored
    stored = save(weights)
    name = f"{training['preset']}-{hashlib.sha256(stored).hexdigest()[:6]}"
    with written_whole(out) as folder:
        folder.mkdir()
        (folder / WEIGHTS).write_bytes(stored)
        ModelConfig(FORMAT, name, features, network.shape, vocabulary, training).write(folder)
        if isinstance(network, GuidedCgvqg):
            from cgvqg.training.export import export_graphs

            export_graphs(network, folder)
    return name


def read_weights(folder: Path) -> dict[str, torch.Tensor]:
    try:
        return load_file(folder / WEIGHTS)
    except (OSError, SafetensorError) as error:
        raise CgvqgError(f"{folder / WEIGHTS}: missing or damaged: {error}") from None


@torch.no_grad()
def load_weights(network: torch.nn.Module, folder: Path, partly: bool = False) -> None:
    """Where the network has grown by new words, labels or categories, the new rows stay as they are.

    With `partly`, so do the parts that the folder's format lacks.
    """
    stored = read_weights(folder)
    try:
        for name, tensor in network.state_dict().items():
            if name in stored or not partly:
                tensor[tuple(slice(size) for size in stored[name].shape)] = stored[name].to(tensor.dtype)
    except (KeyError, IndexError, RuntimeError) as error:
        raise CgvqgError(f"{folder / WEIGHTS}: another model's weights: {error}") from None
