"""Each named way to train: a network, the data that it sees, and a schedule."""

from dataclasses import dataclass, field

from cgvqg.questions.config import Architecture


@dataclass(frozen=True)
class Preset:
    architecture: Architecture = field(default_factory=Architecture)
    features: str = "dinov2"  # what describes the photos to one of the paper's systems
    photos_only: bool = False  # leave out images that have boxes but no photo
    disturb: bool = True  # shift and drop boxes, as a detector would
    keep_other: bool = False  # questions of no category get one, "other", and are not dropped
    only_aspects: bool = False  # questions of no aspect teach the selector, but not the generator
    epochs: int = 16
    least_steps: int = 0  # a small data set gets further epochs, unless --epochs is given
    batch_size: int = 256  # images; small data sets get smaller batches
    learning_rate: float = 4e-3  # at the full batch size
    encoder_rate: float = 0.25  # the encoder's share of it: BERT's layers do not bear the LSTM's rate
    weight_decay: float = 0.1
    sampled_categories: int = 3  # encoder passes an image, beyond those for its own categories


_BUNDLED = Architecture(
    width=128,
    layers=2,
    feed_forward=384,
    word_width=128,
    lstm_width=256,
    dropout=0.05,
    appearance_rank=32,
    appearance_noise=1.0,
)
TABLE_STEPS = 1000  # to learn the aspects' wordings from nothing
PRESETS = {
    "default": Preset(
        _BUNDLED, epochs=3, least_steps=TABLE_STEPS, batch_size=128, learning_rate=4e-3, sampled_categories=2
    )
}

FINE_TUNING = Preset(keep_other=True, epochs=12, least_steps=200, learning_rate=8e-3, sampled_categories=2)
