"""Start CGVQG's encoder from a VisualBERT checkpoint."""

from dataclasses import replace
from pathlib import Path
from pickle import UnpicklingError

import torch
from huggingface_hub import snapshot_download
from safetensors import SafetensorError
from torch import Tensor, nn

from cgvqg.errors import CgvqgError
from cgvqg.questions.config import Architecture, Vocabulary
from cgvqg.training.encoder import EPSILON, MAX_POSITIONS
from cgvqg.training.network import Cgvqg

REPOSITORY, REVISION = "uclanlp/visualbert-vqa-coco-pre", "884aaef1fb6bed1429cae8c3abc314011a3a429f"
TOKENIZER, TOKENIZER_REVISION = "google-bert/bert-base-uncased", "86b5e0934494bd15c9632b12f734a8a67f723594"
LAYER_PARTS = {
    "attention_output": "attention.output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "expand": "intermediate.dense",
    "contract": "output.dense",
    "output_norm": "output.LayerNorm",
}


class VisualBert:
    def __init__(self, folder: Path | None = None) -> None:
        from transformers import AutoTokenizer, VisualBertModel

        name = folder or REPOSITORY
        if folder and not (folder / "config.json").is_file():  # transformers would look on the hub
            raise CgvqgError(f"{folder}: not a VisualBERT checkpoint: it has no config.json")
        try:
            # Given the hub's name, transformers would also have it converted, and fetch the result.
            files = ["config.json", "pytorch_model.bin"]
            local = folder or snapshot_download(REPOSITORY, revision=REVISION, allow_patterns=files)
            model, loading = VisualBertModel.from_pretrained(
                local, weights_only=True, add_pooling_layer=False, output_loading_info=True
            )
            self.tokenizer = AutoTokenizer.from_pretrained(TOKENIZER, revision=TOKENIZER_REVISION)
        except (OSError, ValueError, RuntimeError, UnpicklingError, SafetensorError) as error:
            raise CgvqgError(
                f"cannot load {name} and its tokenizer, {TOKENIZER} ({type(error).__name__}). "
                "They need the network, and --visualbert may name a sound copy of the checkpoint"
            ) from error
        self._config, self._weights = model.config, model.state_dict()
        standard = self._config.hidden_act, self._config.layer_norm_eps, self._config.bypass_transformer
        if loading["missing_keys"] or standard != ("gelu", EPSILON, False):
            raise CgvqgError(f"{name}: not a whole, standard VisualBERT checkpoint")

    def network(self, shape: Architecture, vocabulary: Vocabulary) -> Cgvqg:
        """A CGVQG of the checkpoint's sizes. It keeps only the word pieces that the categories use."""
        config = self._config
        shape = replace(
            shape,
            width=config.hidden_size,
            layers=config.num_hidden_layers,
            heads=config.num_attention_heads,
            feed_forward=config.intermediate_size,
        )
        phrases = [name.replace("_", " ") for name in vocabulary.categories]
        pieces = self.tokenizer(phrases, padding=True, truncation=True, max_length=MAX_POSITIONS).input_ids
        used = torch.tensor(sorted({0}.union(*pieces)))  # 0 is [PAD]
        network = Cgvqg(shape, vocabulary, torch.searchsorted(used, torch.tensor(pieces)))
        network.encoder.load_state_dict(self._encoder(used))
        network.appearance.load_state_dict(self._projection(shape.appearance_width))
        return network

    def _encoder(self, pieces: Tensor) -> dict[str, Tensor]:
        theirs = self._weights

        def embedding(name: str) -> Tensor:
            table: Tensor = theirs[f"embeddings.{name}_embeddings.weight"]
            return table

        ours = {
            "words.weight": embedding("word")[pieces],
            "positions.weight": embedding("position")[:MAX_POSITIONS],
            "text_type": embedding("token_type")[0],
            "region_type": embedding("visual_token_type")[1] + embedding("visual_position")[0],
        }
        for kind in ("weight", "bias"):
            ours[f"norm.{kind}"] = theirs[f"embeddings.LayerNorm.{kind}"]
            for number in range(self._config.num_hidden_layers):
                layer = f"encoder.layer.{number}"
                for our_part, their_part in LAYER_PARTS.items():
                    ours[f"layers.{number}.{our_part}.{kind}"] = theirs[f"{layer}.{their_part}.{kind}"]
                ours[f"layers.{number}.query_key_value.{kind}"] = torch.cat(
                    [theirs[f"{layer}.attention.self.{part}.{kind}"] for part in ("query", "key", "value")]
                )
        return ours

    def _projection(self, width: int) -> dict[str, Tensor]:
        """Features of another width are first projected to the checkpoint's. The two maps fold into one."""
        weight, bias = (self._weights[f"embeddings.visual_projection.{kind}"] for kind in ("weight", "bias"))
        if width != weight.shape[1]:
            weight = weight @ nn.init.orthogonal_(torch.empty(weight.shape[1], width))
        return {"weight": weight, "bias": bias}
