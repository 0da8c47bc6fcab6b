"""A narrow, noisy channel for appearance.

Given the whole vector, the network learns its ten thousand photos by heart and asks worse questions about new
ones than it does with no appearance at all.
"""

import numpy as np
import torch
from torch import Tensor, nn

from cgvqg.training.corpus import Corpus

MAX_PHOTOS = 20_000


class Bottleneck(nn.Module):
    """Keeps the leading principal components: one set for the first data, and one for fine-tuning's."""

    axes: Tensor
    offsets: Tensor

    def __init__(self, appearance_width: int, rank: int, width: int, noise: float) -> None:
        super().__init__()
        self.rank, self.noise = rank, noise
        self.register_buffer("axes", torch.zeros(appearance_width, 2 * rank))
        self.register_buffer("offsets", torch.zeros(2 * rank))
        self.widen = nn.Linear(2 * rank, width, bias=False)

    @torch.no_grad()
    def fit(self, corpus: Corpus) -> None:
        starts = corpus.tables["appearance_start"][corpus.has_photo][:MAX_PHOTOS]
        rank = min(self.rank, len(starts) // 4)
        first = self.rank if self.axes.any() else 0
        if not rank or self.axes[:, first:].any():
            return
        photos = torch.from_numpy(np.array(corpus.appearance[starts], np.float64))
        _, spread, axes = torch.linalg.svd(
            (photos - photos.mean(dim=0)) / len(photos) ** 0.5, full_matrices=False
        )
        whitened = axes[:rank].T / spread[:rank].clamp(min=0.1)
        self.axes[:, first : first + rank] = whitened
        self.offsets[first : first + rank] = photos.mean(dim=0) @ whitened
        self.widen.weight[:, self.rank :] = 0  # fine-tuning starts from the model as it was

    def forward(self, appearance: Tensor) -> Tensor:
        components = appearance @ self.axes - self.offsets
        if self.training:
            components = components + torch.randn_like(components) * self.noise * (self.offsets != 0)
        widened: Tensor = self.widen(components * (appearance.abs().amax(dim=-1, keepdim=True) > 0))
        return widened
