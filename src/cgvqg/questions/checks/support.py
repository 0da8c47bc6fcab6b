"""Which of the model's words a photo allows."""

from collections.abc import Set
from typing import NamedTuple

import numpy as np

from cgvqg.arrays import Array
from cgvqg.questions.checks import sight
from cgvqg.questions.checks.verbs import CHECKED_WORDS
from cgvqg.questions.config import END, Vocabulary
from cgvqg.questions.english.cleaning import UNSAFE_WORDS
from cgvqg.questions.english.nouns import GROUPS, plain_names
from cgvqg.questions.english.premises import NEUTRAL
from cgvqg.questions.english.words import word_set
from cgvqg.questions.labelling.topics import PLACES
from cgvqg.questions.model import Reading

# A word may be taken for granted when its chance is near what it is where the thing is there.
PLAIN_SUPPORT, PLAIN_CHANCE = 0.7, 0.015
OTHER_SUPPORT, OTHER_CHANCE = 1.0, 0.2
OUTDOORS = {"sunny": 0.45, "sky": 0.12}  # the support for these shows that the weather can be seen
# People use these of a face, which tells a portrait from a pair of hands: both are boxed as a person.
OF_A_FACE, FACE_SUPPORT = word_set("smiling happy hair glasses eyes teeth"), 0.3
# It may be asked about when it is not far-fetched.
ASKED_SUPPORT, ASKED_CHANCE = 0.08, 0.001
ASKED_PLACE_SUPPORT = 0.45  # a missing fork is a fair question, but "Is this a farm?" of a desk is silly


class Scope(NamedTuple):
    """What the boxes allow in questions about one region."""

    labels: frozenset[str]
    denied: frozenset[str]


class Support:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._words = vocabulary.words
        self._numbers = {word: number for number, word in enumerate(self._words)}
        trusted = frozenset(vocabulary.trusted_words)
        self._barred = self.mask(UNSAFE_WORDS | (sight.BARRED - trusted))
        self._barred[:END] = True
        self._neutral = self.mask(NEUTRAL | CHECKED_WORDS | (trusted & sight.BARRED))
        plain = self.mask(sight.PLAIN_TO_SEE | trusted)
        self._least_support = np.where(plain, PLAIN_SUPPORT, OTHER_SUPPORT)
        for word, needed in sight.SUPPORT_NEEDED.items():
            self._least_support[self.mask({word})] = needed
        self._least_chance = np.where(plain, PLAIN_CHANCE, OTHER_CHANCE)
        self._least_chance[self.mask(sight.UNSEEN - trusted)] = 1
        self._least_to_ask = np.where(self.mask(PLACES), ASKED_PLACE_SUPPORT, ASKED_SUPPORT)
        self._of_a_face = self.mask(OF_A_FACE)
        self._outdoors = self.mask(sight.OUTDOORS - trusted)
        self._signs_of_outdoors = np.zeros(len(self._words))
        for word, needed in OUTDOORS.items():
            self._signs_of_outdoors[self.mask({word})] = needed

    def given_words(self, reading: Reading) -> frozenset[str]:
        """The words, other than objects' names, that a question may take for granted."""
        words = frozenset(self._words[number] for number in np.flatnonzero(self._given(reading)).tolist())
        if self._of_a_face.any() and reading.support[self._of_a_face].mean() > FACE_SUPPORT:
            words |= {"face"}
        return words - {"ground"} if "snow" in words else words  # or its color would be asked

    def allowed(self, reading: Reading, scope: Scope) -> Array:
        """Two masks: the words for a wh-question, and those for a yes/no question."""
        given = self._given(reading)
        plausible = (reading.support > self._least_to_ask) & (reading.chance > ASKED_CHANCE) & ~self._outdoors
        general = {word for word, kinds in GROUPS.items() if kinds & scope.labels}
        given |= self.mask(general.union(*map(plain_names, scope.labels)))
        return np.asarray(np.array([given & ~self.mask(scope.denied), given | plausible]) & ~self._barred)

    def mask(self, words: Set[str]) -> Array:
        mask = np.zeros(len(self._words), bool)
        mask[[self._numbers[word] for word in words if word in self._numbers]] = True
        return mask

    def _given(self, reading: Reading) -> Array:
        seen = (reading.support > self._least_support) & (reading.chance > self._least_chance)
        seen[self._outdoors] = (reading.support >= self._signs_of_outdoors).all()
        return np.asarray((seen | self._neutral) & ~self._barred)
