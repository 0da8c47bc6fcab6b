"""Counts that add up over photos, and the scores that follow from their sums.

Because they add up, a bootstrap sample is a weighted sum, and no question is scored twice.
"""

import operator

import numpy as np
from numpy.typing import NDArray

from cgvqg.evaluation.overlap import BLEU_COUNTS, ORDERS, bleu

_BLEUS = ("bleu", "mbleu")
_MEANS = (
    *("rouge_l", "cider", "recall", "ghost", "specific", "yes_no", "found"),
    *("selector_precision", "selector_recall", "in_category"),
)
# After the number of questions come each BLEU's counts, then a total and a count for each mean.
_STARTS = {name: 1 + i * BLEU_COUNTS for i, name in enumerate(_BLEUS)}
_STARTS |= {name: 1 + len(_BLEUS) * BLEU_COUNTS + 2 * i for i, name in enumerate(_MEANS)}
WIDTH = 1 + len(_BLEUS) * BLEU_COUNTS + 2 * len(_MEANS)


class Tally:
    """The counts of one photo, for one category."""

    def __init__(self) -> None:
        self.counts = [0.0] * WIDTH  # a list, since an array is slow to change one number at a time

    def add_question(self) -> None:
        self.counts[0] += 1

    def add_bleu(self, name: str, counts: list[int]) -> None:
        columns = slice(_STARTS[name], _STARTS[name] + BLEU_COUNTS)
        self.counts[columns] = map(operator.add, self.counts[columns], counts)

    def add(self, mean: str, value: float) -> None:
        self.counts[_STARTS[mean]] += value
        self.counts[_STARTS[mean] + 1] += 1


def scores_from(sums: NDArray[np.float64], photos: int) -> dict[str, NDArray[np.float64]]:
    """Each score for each row of summed counts, or NaN where nothing counted towards it."""
    scores = {"per_image": sums[:, 0] / photos}
    for name in _BLEUS:
        orders = bleu(sums[:, _STARTS[name] : _STARTS[name] + BLEU_COUNTS])
        scores |= {f"{name}{n + 1}": 100 * orders[:, n] for n in range(ORDERS)}
    with np.errstate(invalid="ignore"):
        return scores | {name: 100 * sums[:, _STARTS[name]] / sums[:, _STARTS[name] + 1] for name in _MEANS}
