"""The network that an architecture names."""

from torch import Tensor

from cgvqg.errors import CgvqgError
from cgvqg.questions.config import Architecture, Vocabulary
from cgvqg.training.guided import GuidedCgvqg
from cgvqg.training.network import Cgvqg
from cgvqg.training.paper.baseline import Baseline
from cgvqg.training.paper.grnn import Grnn
from cgvqg.training.paper.qt import Qt

Network = Cgvqg | Baseline


def new_network(shape: Architecture, vocabulary: Vocabulary, category_words: Tensor | None = None) -> Network:
    match shape.system:
        case "cgvqg" if shape.guided:
            return GuidedCgvqg(shape, vocabulary)
        case "cgvqg":
            return Cgvqg(shape, vocabulary, category_words)
        case "grnn" | "grnn-photo":
            return Grnn(shape, vocabulary)
        case "qt":
            return Qt(shape, vocabulary)
    raise CgvqgError(f"the system {shape.system!r} needs a newer cgvqg")
