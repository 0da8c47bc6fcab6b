"""Whether a photo is like those that a model learned from. Of others, its own questions guess."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from cgvqg.training.corpus import Corpus

PROTOTYPES = 64
MAX_PHOTOS = 20_000


class Familiarity(nn.Module):
    prototypes: Tensor
    least_likeness: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.register_buffer("prototypes", torch.zeros(PROTOTYPES, width))
        self.register_buffer("least_likeness", torch.tensor(-1.0))

    def forward(self, whole_photo: Tensor) -> Tensor:
        """Positive if it is familiar."""
        return (self.prototypes * functional.normalize(whole_photo, dim=-1)).sum(dim=-1).amax(
            dim=0
        ) - self.least_likeness

    def fit(self, corpus: Corpus) -> None:
        """Spherical k-means, and a likeness to the nearest centre that nearly every photo passes."""
        starts = corpus.tables["appearance_start"][corpus.has_photo][:MAX_PHOTOS]
        if not len(starts):
            return
        vectors = functional.normalize(
            torch.from_numpy(np.array(corpus.appearance[starts], np.float32)), dim=-1
        )
        centres = vectors[: min(PROTOTYPES, len(vectors) // 30 + 1)]
        for _ in range(15):
            nearest = (vectors @ centres.T).argmax(dim=1)
            centres = functional.normalize((1e-3 * centres).index_add(0, nearest, vectors), dim=-1)
        self.prototypes.zero_()[: len(centres)] = centres
        self.least_likeness.fill_(0.85 * float((vectors @ centres.T).amax(dim=1).quantile(0.03)))
