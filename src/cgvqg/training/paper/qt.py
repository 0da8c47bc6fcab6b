"""QT (Fan et al. 2018): a photo's distribution over question types, and a conditional VAE given the type."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from cgvqg.questions.config import PAD, Architecture, Vocabulary
from cgvqg.training.batches import Batch, Scenes
from cgvqg.training.generator import Generator
from cgvqg.training.paper.baseline import Baseline
from cgvqg.training.paper.decoding import Draft, in_turns, lstm_beams

# A question's type is its first word. Type 0 is every other opening, which is mostly yes or no.
WH_WORDS = ("what", "how", "where", "which", "who", "why", "when")
LATENT_WIDTH = 16
FREE_NATS = 0.25  # of divergence a dimension, without which the decoder learns to ignore the latent code
DRAWS = 3  # for each question wanted, since draws repeat


class Qt(Baseline):
    type_of_word: Tensor

    def __init__(self, shape: Architecture, vocabulary: Vocabulary) -> None:
        super().__init__(shape)
        types = [WH_WORDS.index(word) + 1 if word in WH_WORDS else 0 for word in vocabulary.words]
        self.register_buffer("type_of_word", torch.tensor(types))
        self.type_scores = nn.Sequential(nn.GELU(), nn.Linear(shape.width, len(WH_WORDS) + 1))
        self.types = nn.Embedding(len(WH_WORDS) + 1, shape.width)
        self.reader = nn.GRU(shape.word_width, shape.width, batch_first=True)
        self.prior = _two_layers(2 * shape.width, shape.width, 2 * LATENT_WIDTH)
        self.posterior = _two_layers(3 * shape.width, shape.width, 2 * LATENT_WIDTH)
        self.context = nn.Linear(2 * shape.width, shape.width)
        self.latent = nn.Linear(LATENT_WIDTH, shape.width, bias=False)
        self.start = nn.Linear(shape.width, shape.lstm_width)
        self.generator = Generator(shape, len(vocabulary.words))

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        photos, types = self.photo_of_each_question(batch), self.type_of_word[batch.words[:, 0]]
        given = torch.cat([photos, self.types(types)], dim=-1)
        states, _ = self.reader(self.generator.words(batch.words))
        question = states[torch.arange(len(states), device=states.device), (batch.words != PAD).sum(1) - 1]
        prior, posterior = (
            _normal(self.prior(given)),
            _normal(self.posterior(torch.cat([given, question], -1))),
        )
        divergence = torch.distributions.kl_divergence(posterior, prior).mean(dim=0)
        return {
            "words": self.generator(*self._prompt(given, posterior.rsample()), batch.words),
            "type": functional.cross_entropy(self.type_scores(photos), types, reduction="sum"),
            "divergence": divergence.clamp(min=FREE_NATS).sum() * len(types),
        }

    def write(self, scene: Scenes, n: int) -> list[Draft]:
        """Draw types and latent codes, and take each draw's best beam. The photo seeds the draws."""
        photo = self.see(scene)
        random = torch.Generator().manual_seed(int(scene.appearance.abs().sum() * 1000))
        shares = self.type_scores(photo)[0].softmax(dim=-1).cpu()
        types = torch.multinomial(shares, DRAWS * n, replacement=True, generator=random).to(photo.device)
        given = torch.cat([photo.expand(len(types), -1), self.types(types)], dim=-1)
        prior = _normal(self.prior(given))
        latent = prior.mean + prior.stddev * torch.randn(prior.mean.shape, generator=random).to(photo.device)
        return in_turns(lstm_beams(self.generator, *self._prompt(given, latent)), n)

    def _prompt(self, given: Tensor, latent: Tensor) -> tuple[Tensor, Tensor]:
        context = self.context(given) + self.latent(latent)
        return self.start(context).tanh(), context


def _two_layers(inputs: int, hidden: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.Tanh(), nn.Linear(hidden, outputs))


def _normal(parameters: Tensor) -> torch.distributions.Normal:
    mean, log_variance = parameters.float().chunk(2, dim=-1)
    return torch.distributions.Normal(mean, (log_variance / 2).exp(), validate_args=False)
