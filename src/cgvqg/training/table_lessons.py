"""Draw made-up questions from the aspects table, so that the generator can word every aspect of any thing."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from cgvqg.questions.config import END, Vocabulary
from cgvqg.questions.slots import FORMS, OTHER
from cgvqg.scene.aspects import bundled_aspects
from cgvqg.scene.vocabulary import bundled_vocabulary
from cgvqg.training.wordings import wordings

GROUP_WEIGHT = 20  # "animal" is one name among hundreds, but is said of them all


class Drawn(NamedTuple):
    categories: Tensor
    aspects: Tensor
    forms: Tensor
    subjects: Tensor  # labels; 0 for none
    others: Tensor
    words: Tensor


class TableLessons:
    def __init__(self, vocabulary: Vocabulary) -> None:
        number = {word: number for number, word in enumerate(vocabulary.words)}
        names = [bundled_vocabulary().find(label) for label in vocabulary.labels]
        weights = torch.tensor(
            [1.0 + GROUP_WEIGHT * bool(x and (x.role == "group" or x.coco)) for x in names]
        )
        rows, texts, shares, suited = [], [], [], []
        for index, (name, forms) in enumerate(vocabulary.aspects.items()):
            aspect = bundled_aspects().get(name)
            suited.append([bool(aspect and x and x.is_a(*aspect.kinds)) for x in names])
            for form in forms if aspect else ():
                assert aspect
                found = wordings(aspect, FORMS[form])
                category = vocabulary.categories.index(aspect.network_category)
                rows += [(category, index, form, OTHER in words) for words in found]
                texts += [torch.tensor([*map(number.__getitem__, words), END]) for words in found]
                # An aspect with many wordings takes longer to learn.
                shares += [share * len(found) ** 0.5 for share in found.values()]
        self._rows, self._shares = torch.tensor(rows), torch.tensor(shares)
        self._words = pad_sequence(texts, batch_first=True) if texts else torch.zeros(0, 1)
        self._suited = torch.tensor(suited) * weights + 1e-9

    def __len__(self) -> int:
        return len(self._rows)

    def draw(self, count: int, device: torch.device) -> Drawn:
        return self._lessons(torch.multinomial(self._shares, count, replacement=True), device)

    def of_each_form(self, count: int) -> Drawn:
        """`count` lessons for every form of every aspect."""
        forms = self._rows[:, 1] * len(FORMS) + self._rows[:, 2]
        shares = (forms == torch.unique(forms)[:, None]) * self._shares
        return self._lessons(torch.multinomial(shares, count, replacement=True).ravel(), torch.device("cpu"))

    def _lessons(self, chosen: Tensor, device: torch.device) -> Drawn:
        categories, aspects, forms, has_other = self._rows[chosen].T
        subjects, others = torch.multinomial(self._suited[aspects], 2, replacement=True).T
        words = self._words[chosen]
        drawn = (
            categories,
            aspects,
            forms,
            subjects * (forms > 0),
            others * has_other,
            words[:, words.any(dim=0)],
        )
        return Drawn(*(part.to(device) for part in drawn))
