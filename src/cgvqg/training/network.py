"""Category-Guided Visual Question Generation (Liu et al. 2023). The numbered steps are the paper's."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from cgvqg.arrays import Array
from cgvqg.questions.config import Architecture, Vocabulary
from cgvqg.text.words import tokenize
from cgvqg.training.batches import Batch, Scenes
from cgvqg.training.bottleneck import Bottleneck
from cgvqg.training.corpus import Corpus
from cgvqg.training.encoder import MAX_POSITIONS, Encoder
from cgvqg.training.generator import Generator
from cgvqg.vision.regions import GEOMETRY_WIDTH


class Encoded(NamedTuple):
    """One row for each pass of the encoder."""

    category: Tensor  # h_j
    regions: Tensor  # v̄_ij
    pooled: Tensor  # I_j
    selector: Tensor  # the logit of p_j
    present: Tensor


class Cgvqg(nn.Module):
    category_words: Tensor
    tfidf: Tensor
    prior: Tensor

    def __init__(
        self, shape: Architecture, vocabulary: Vocabulary, category_words: Tensor | None = None
    ) -> None:
        """`category_words` numbers each category's words as a pretrained encoder does."""
        super().__init__()
        self.shape = shape
        if category_words is None:
            category_words = _number_words(vocabulary.categories)
        categories, labels = len(vocabulary.categories), len(vocabulary.labels)
        self.register_buffer("category_words", category_words)
        self.register_buffer("tfidf", torch.ones(categories, labels))
        self.register_buffer("prior", torch.zeros(categories))  # the logit of each category's share

        self.appearance = (
            Bottleneck(shape.appearance_width, shape.appearance_rank, shape.width, shape.appearance_noise)
            if shape.appearance_rank
            else nn.Linear(shape.appearance_width, shape.width)
        )
        if shape.labelled_regions:
            self.labels = nn.Embedding(labels, shape.width)
            self.geometry = nn.Linear(GEOMETRY_WIDTH, shape.width)
        self.encoder = Encoder(shape, int(self.category_words.max()) + 1)
        self.selector = nn.Linear(shape.width, 1)
        self.start = nn.Linear(shape.width, shape.lstm_width)
        self.generator = Generator(shape, len(vocabulary.words))

    def count(self, corpus: Corpus) -> None:
        """Take the TF-IDF weights and the categories' priors from the training data."""
        if isinstance(self.appearance, Bottleneck):
            self.appearance.fit(corpus)
        categories, labels = self.tfidf.shape
        asked = np.zeros((len(corpus), categories), np.float32)
        asked[corpus.owners("questions"), corpus.tables["categories"]] = 1
        image, label = np.unique([corpus.owners("regions"), corpus.tables["labels"]], axis=1)
        together = np.array([np.bincount(label, column[image], labels) for column in asked.T])
        self.tfidf.copy_(torch.from_numpy(tfidf(together, np.bincount(label, None, labels), len(corpus))))
        self.prior.copy_(torch.from_numpy((asked.sum(axis=0) + 0.5) / (len(corpus) + 1)).logit())

    def describe(self, scenes: Scenes) -> Tensor:
        """Step 1: a vector for each region."""
        regions: Tensor = self.appearance(scenes.appearance)
        if self.shape.labelled_regions:
            regions = regions + self.labels(scenes.labels) + self.geometry(scenes.geometry)
        return regions

    def encode(self, scenes: Scenes, image: Tensor, category: Tensor) -> Encoded:
        """Steps 2 to 4, for pairs of an image and a category."""
        labels, present = scenes.labels[image], scenes.present[image]
        is_whole_photo = torch.arange(labels.shape[1], device=labels.device) == 0
        if not self.shape.labelled_regions:
            present = present & ~is_whole_photo
        summary, regions = self.encoder(self.category_words[category], self.describe(scenes)[image], present)

        pooled = (self.pooling(labels, category, present)[..., None] * regions).sum(dim=1)
        return Encoded(summary, regions, pooled, self.selector(pooled)[:, 0], present)

    def pooling(self, labels: Tensor, category: Tensor, present: Tensor) -> Tensor:
        """Step 3: each region's weight. Without TF-IDF, they make a plain mean."""
        if self.shape.tfidf:
            return self.tfidf[category].gather(1, labels) * present
        return present / present.sum(dim=1, keepdim=True).clamp(min=1)

    def prompt(self, category: Tensor, pooled: Tensor) -> tuple[Tensor, Tensor]:
        """Step 5's inputs: the generator's first state, and what it reads beside each word."""
        return self.start(category).tanh(), pooled

    def selector_loss(self, encoded: Encoded, batch: Batch) -> Tensor:
        return functional.binary_cross_entropy_with_logits(
            encoded.selector.float(), batch.pass_asked, batch.pass_weight, reduction="sum"
        )

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        """Losses, summed over the batch."""
        encoded = self.encode(batch.scenes, batch.pass_image, batch.pass_category)
        prompt = self.prompt(encoded.category[batch.question_pass], encoded.pooled[batch.question_pass])
        return {"words": self.generator(*prompt, batch.words), "selector": self.selector_loss(encoded, batch)}


def tfidf(together: Array, holding: Array, images: int) -> Array:
    """By category and label, from the images that have both, and the images that hold each label."""
    # Half an occurrence each gives a label that the data lacks an even, finite weight.
    together = together + 0.5
    idf = np.log((images + 1) / (holding + 1))
    # Features that come without labels all have one, whose IDF of zero would leave nothing to pool.
    return np.asarray(together / together.sum(axis=0) * (idf if idf[holding > 0].any() else 1))


def _number_words(categories: list[str]) -> Tensor:
    """Each category as [CLS] and its words. Adding a category leaves the others' numbers as they are."""
    numbers = {"[PAD]": 0, "[CLS]": 1}
    phrases = [["[CLS]", *tokenize(name)][:MAX_POSITIONS] for name in categories]
    rows = [torch.tensor([numbers.setdefault(word, len(numbers)) for word in phrase]) for phrase in phrases]
    return nn.utils.rnn.pad_sequence(rows, batch_first=True)
