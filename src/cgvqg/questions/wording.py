"""Have the generator word the chosen facts, each unlike the others."""

from collections.abc import Sequence

import numpy as np

from cgvqg.arrays import Array
from cgvqg.questions.beam import State, beam_search
from cgvqg.questions.config import END
from cgvqg.questions.giveaways import tells
from cgvqg.questions.model import QuestionModel, Reading
from cgvqg.questions.slots import SLOTS, THING, filled, fillers
from cgvqg.scene.aspects import bundled_aspects
from cgvqg.scene.facts import Fact
from cgvqg.scene.things import Scene
from cgvqg.scene.vocabulary import bundled_vocabulary
from cgvqg.text.cleaning import is_acceptable
from cgvqg.text.words import sentence, tokenize

BEAMS = 8  # for a fact; three more for each further question of a model's own
LEAST_WORD = -4.0  # log probability. A less likely word is a slip.
DETOUR = 2.3  # the most that a word may lie below the likeliest, be that barred or the end
FLOOR = -14.0  # of a whole question
SHARED_TRIPLE = 2.0  # what a wording loses for each run of three words that an earlier question has
SHARED_PAIR = 0.5


class Wording:
    def __init__(self, model: QuestionModel) -> None:
        self._model, self._words = model, model.vocabulary.words
        self._slots = {slot: self._words.index(slot) for slot in SLOTS if slot in self._words}
        names = map(bundled_vocabulary().find, self._words)
        colors = bundled_aspects()["color"].values  # "the orange bar" needs no fruit
        self._nouns = {at: name for at, name in enumerate(names) if name and self._words[at] not in colors}

    def word(self, scene: Scene, reading: Reading, facts: Sequence[Fact]) -> list[str | None]:
        """A question for each fact, or None where every wording is a repeat or gives an answer away."""
        texts: list[str | None] = []
        used: set[tuple[str, ...]] = set()
        for fact, drafts in zip(facts, self._drafts(scene, reading, facts), strict=True):
            others = [other for other in facts if other is not fact]
            said = {_gist(text) for text in texts if text}
            scores = {
                text: value
                - sum(SHARED_TRIPLE if len(run) > 2 else SHARED_PAIR for run in _runs(text) & used)
                for text, value in drafts.items()
                if _gist(text) not in said and not any(tells(text, other) for other in others)
            }
            texts.append(max(scores, key=scores.__getitem__, default=None))
            used |= _runs(texts[-1] or "")
        return texts

    def _drafts(self, scene: Scene, reading: Reading, facts: Sequence[Fact]) -> list[dict[str, float]]:
        start, gates = self._model.prompts(scene, reading, facts)
        masks = np.array([self._mask(scene, reading, fact) for fact in facts])

        def step(words: Array, state: State) -> tuple[Array, State]:
            hidden, cell, prompt = state
            following, hidden, cell = self._model.generator(
                word=np.ascontiguousarray(words[:, -1]), state=hidden, cell=cell, gates=gates[prompt]
            )
            least = (following.max(axis=1) - DETOUR).clip(min=LEAST_WORD)
            following[masks[prompt] | (following < least[:, None])] = -np.inf
            # Where the likely next word is barred, stopping short is no answer: "What are the zebras?"
            following[following[:, END] < LEAST_WORD / 2, END] = -np.inf
            return following, (hidden, cell, prompt)

        state = start, np.zeros_like(start), np.arange(len(facts))
        width = BEAMS + 3 * min(sum(fact.aspect.source == "own" for fact in facts), 12)
        drafts: list[dict[str, float]] = [{} for _ in facts]
        for beam in beam_search(step, state, per_prompt=width, floor=FLOOR):
            if text := self._text([self._words[number] for number in beam.words], facts[beam.prompt]):
                drafts[beam.prompt].setdefault(text, beam.log_probability)
        return drafts

    def _text(self, words: list[str], fact: Fact) -> str | None:
        if fact.aspect.source != "own":
            return filled(words, fact)
        if fact.subject and THING not in self._slots:  # a model without slots spells its thing out
            text = sentence(words) if not set(words).isdisjoint(tokenize(fact.subject.noun)) else None
        else:
            text = filled(words, fact)
        return text if text and len(words) > 1 and is_acceptable(tokenize(text)) else None

    def _mask(self, scene: Scene, reading: Reading, fact: Fact) -> Array:
        """The words that it may not write: empty slots, and in a question of its own, what is not there."""
        barred = np.zeros(len(self._words), bool)
        barred[:END] = True
        barred[[number for slot, number in self._slots.items() if slot not in fillers(fact)]] = True
        if fact.aspect.source == "own":
            for number, name in self._nouns.items():
                barred[number] = (bool(name.coco) or reading.doubted[number]) and not scene.has(name.word)
        return barred


def _runs(text: str) -> set[tuple[str, ...]]:
    words = tokenize(text)
    return {tuple(words[at : at + n]) for n in (2, 3) for at in range(len(words) - n + 1)}


def _gist(text: str) -> tuple[str, ...]:
    """Two questions that differ only in "the" or "this", "photo" or "picture" are the same."""
    same = {"the", "this", "that", "these", "those", "photo", "picture", "image"}
    return tuple(word for word in tokenize(text) if word not in same)
