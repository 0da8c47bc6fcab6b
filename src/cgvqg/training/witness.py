"""A second opinion on each detection, from its appearance alone.

The detector is often sure of a bowl that is a plate, or of a cow that is a dog. The two models err apart.
"""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from cgvqg.training.batches import Scenes
from cgvqg.training.corpus import MANY, Corpus

USUAL = 2.6  # the logit of an ordinary true detection, which is all that an untrained witness says
MAX_PHOTOS = 20_000
ROUNDS = 5


class Witness(nn.Module):
    def __init__(self, appearance_width: int, labels: int) -> None:
        super().__init__()
        self.labels = nn.Linear(appearance_width, labels)
        nn.init.zeros_(self.labels.weight)
        nn.init.constant_(self.labels.bias, USUAL)

    def forward(self, scenes: Scenes) -> Tensor:
        """For each region, the logit that a photo with such a region holds an object with its label."""
        logits: Tensor = self.labels(scenes.appearance)
        return logits.gather(-1, scenes.labels[..., None])[..., 0]

    def fit(self, corpus: Corpus) -> None:
        """Only once: fine-tuning's boxes mostly come from the detector, whose errors this is to catch."""
        photos = np.flatnonzero(corpus.has_photo)[:MAX_PHOTOS]
        if len(photos) < MANY or self.labels.weight.any():
            return
        photo, region = np.nonzero(corpus.spans("regions", photos)[1])
        appearance = torch.from_numpy(
            corpus.appearance[corpus.tables["appearance_start"][photos][photo] + region]
        )
        holds = torch.from_numpy(corpus.incidence("regions", "labels", self.labels.out_features)[photos])
        nn.init.constant_(self.labels.bias, -3)
        optimizer = torch.optim.AdamW(self.requires_grad_().parameters(), 3e-3, weight_decay=0.05)
        for _ in range(ROUNDS):
            for batch in torch.randperm(len(photo)).chunk(len(photo) // 256):
                seen = appearance[batch].float()
                logits = self.labels(seen + 0.5 * torch.randn_like(seen))
                optimizer.zero_grad()
                torch.autograd.backward(
                    functional.binary_cross_entropy_with_logits(logits, holds[photo[batch]])
                )
                optimizer.step()
            optimizer.param_groups[0]["lr"] *= 0.75
