"""CGVQG as cgvqg asks with it: things are known by their names' meanings, and the generator words a fact."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from cgvqg.questions.config import END, Architecture, Vocabulary
from cgvqg.questions.slots import FORMS
from cgvqg.scene.embeddings import Embeddings
from cgvqg.scene.naming import Namer
from cgvqg.scene.vocabulary import OBJECT, bundled_vocabulary
from cgvqg.training.batches import Batch, Scenes, make_batch
from cgvqg.training.corpus import Corpus
from cgvqg.training.familiarity import Familiarity
from cgvqg.training.network import Cgvqg, Encoded
from cgvqg.training.table_lessons import TableLessons

MEANING_RANK = 64  # principal components of a name's text vector
MEANING_NOISE = 0.3  # in training, so that a new name is treated as the names near it are
CALIBRATION_PHOTOS = 1000
MAX_PRIOR_SHIFT = 0.6
LEAST_PRIOR = -4.0  # a category that is hardly ever asked must not be selected for being a little less rare


class GuidedCgvqg(Cgvqg):
    label_meanings: Tensor
    meaning_axes: Tensor
    meaning_offsets: Tensor
    table_lessons = 256  # in each batch

    def __init__(self, shape: Architecture, vocabulary: Vocabulary) -> None:
        super().__init__(shape, vocabulary)
        names = bundled_vocabulary()
        found = [names.find(label) or names[OBJECT] for label in vocabulary.labels[2:]]
        meanings = torch.from_numpy(Namer(names, Embeddings(names)).meanings([None, None, *found]))
        self.register_buffer("label_meanings", meanings, persistent=False)
        _, spread, axes = torch.linalg.svd(meanings[2:] - meanings[2:].mean(dim=0), full_matrices=False)
        self.register_buffer(
            "meaning_axes", axes[:MEANING_RANK].T / spread[:MEANING_RANK] * len(found) ** 0.5
        )
        self.register_buffer("meaning_offsets", meanings[2:].mean(dim=0) @ self.meaning_axes)

        self.whole_photo_weight = nn.Parameter(torch.zeros(()))  # its IDF is zero
        self.meanings = nn.Linear(MEANING_RANK, shape.width, bias=False)
        self.focus = nn.Linear(shape.width, 1)
        self.context = nn.Linear(2 * shape.width, shape.width)
        self.aspects = nn.Embedding(len(vocabulary.aspects), shape.width)
        self.forms = nn.Embedding(len(FORMS), shape.width)
        self.slots = nn.Linear(2 * MEANING_RANK, shape.width, bias=False)
        self.familiarity = Familiarity(shape.appearance_width)
        nn.init.zeros_(self.labels.weight)  # so that a label which the data lacks is its meaning alone
        self._table = TableLessons(vocabulary)

    def zero_fact_layers(self) -> None:
        """Format 1 lacks these. Each adds to a sum, so from zero its network starts as it was."""
        for layer in self.meanings, self.aspects, self.forms, self.slots:
            nn.init.zeros_(layer.weight)

    def meaning(self, vectors: Tensor) -> Tensor:
        components = vectors @ self.meaning_axes - self.meaning_offsets
        if self.training:
            components = components + MEANING_NOISE * torch.randn_like(components)
        return components * (vectors.abs().amax(dim=-1, keepdim=True) > 0)

    def describe(self, scenes: Scenes) -> Tensor:
        meanings = self.label_meanings[scenes.labels] if scenes.meanings is None else scenes.meanings
        regions: Tensor = super().describe(scenes) + self.meanings(self.meaning(meanings))
        return regions

    def pooling(self, labels: Tensor, category: Tensor, present: Tensor) -> Tensor:
        is_whole_photo = torch.arange(labels.shape[1], device=labels.device) == 0
        weights = super().pooling(labels, category, present)
        weights = torch.where(is_whole_photo, self.whole_photo_weight.exp() / 4, weights)
        return weights / weights.sum(dim=1, keepdim=True)

    def focus_scores(self, encoded: Encoded) -> Tensor:
        """The log probability that a question of the category is about each region."""
        scores: Tensor = self.focus(encoded.regions)[..., 0].float()
        return scores.masked_fill(~encoded.present, -1e4).log_softmax(dim=-1)

    def photo_context(self, pooled: Tensor, focus: Tensor) -> Tensor:
        """Beside each word, the generator reads the sum of this and `fact_context`."""
        context: Tensor = self.context(torch.cat([pooled, focus], dim=-1))
        return context

    def fact_context(self, aspect: Tensor, form: Tensor, subject: Tensor, other: Tensor) -> Tensor:
        things = torch.cat([self.meaning(subject), self.meaning(other)], dim=-1)
        context: Tensor = self.aspects(aspect) + self.forms(form) + self.slots(things)
        return context

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        encoded = self.encode(batch.scenes, batch.pass_image, batch.pass_category)
        own = batch.question_pass
        seen = encoded.category[own], encoded.pooled[own], encoded.regions[own, batch.focus]
        start, photo = self._from_photo(*seen)
        worded = batch.aspects >= 0
        asked = ~worded | (batch.words[:, 0] != END)  # a silence says nothing of what is asked about
        focus = self.focus_scores(encoded)[own]
        parts = start, photo, batch.aspects, batch.forms, batch.subjects, batch.others, batch.words
        losses = {
            "words": self._words_loss(*(part[worded] for part in parts)) if worded.any() else 0 * photo.sum(),
            "selector": self.selector_loss(encoded, batch),
            "focus": functional.nll_loss(focus[asked], batch.focus[asked], reduction="sum"),
        }
        if self.training and len(self._table):
            categories, *lessons = self._table.draw(self.table_lessons, start.device)
            # Each borrows the photo of a real question, of its own category if the batch has one.
            is_alike = categories[:, None] == batch.pass_category[own]
            lent = torch.multinomial(is_alike + 1e-3, 1)[:, 0]
            weight = min(len(own) / self.table_lessons, 1)
            # They may not shape the encoder. They must shape what follows, or the photo drowns out the fact.
            borrowed = self._from_photo(*(part[lent].detach() for part in seen))
            losses["table"] = weight * self._words_loss(*borrowed, *lessons)
        return losses

    def _from_photo(self, category: Tensor, pooled: Tensor, focus: Tensor) -> tuple[Tensor, Tensor]:
        return self.start(category).tanh(), self.photo_context(pooled, focus)

    def _words_loss(self, start: Tensor, photo: Tensor, *lessons: Tensor) -> Tensor:
        aspects, forms, subjects, others, words = lessons
        fact = self.fact_context(aspects, forms, self.label_meanings[subjects], self.label_meanings[others])
        loss: Tensor = self.generator(start, photo + fact, words)
        return loss

    @torch.no_grad()
    def calibrate(self, corpus: Corpus) -> None:
        """After training: settle each category's prior, and note what the photos were like."""
        self.eval()
        photos = np.flatnonzero(corpus.has_photo)[:CALIBRATION_PHOTOS]
        logits = []
        for start in range(0, len(photos), 32):
            batch = make_batch(corpus, photos[start : start + 32], len(self.prior), 0, None)
            logits.append(self.encode(batch.scenes, batch.pass_image, batch.pass_category).selector)
        if logits:
            # The usual logit lies below the share's. For a category that suits few photos it lies far below,
            # and taking that out would select it for photos that it does not suit.
            usual = torch.cat(logits).view(len(photos), -1).mean(dim=0)
            self.prior.copy_(usual.maximum(self.prior - MAX_PRIOR_SHIFT))
        # What is asked of most photos is selected as the paper does it, or half of them would get nothing.
        self.prior.clamp_(LEAST_PRIOR, 0)
        self.familiarity.fit(corpus)
