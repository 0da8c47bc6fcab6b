"""From a scene to its questions."""

import math
import random
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from cgvqg.questions.choosing import choose, merit
from cgvqg.questions.config import OWN
from cgvqg.questions.model import QuestionModel, Reading
from cgvqg.questions.slots import form_of
from cgvqg.questions.wording import Wording
from cgvqg.results.rows import Answer, Question
from cgvqg.scene.aspects import Aspect
from cgvqg.scene.facts import YES_NO, Fact
from cgvqg.scene.referents import referents
from cgvqg.scene.survey import survey
from cgvqg.scene.things import Scene, Thing

OWN_WORTH = 3.0  # less the log of their share: a model that learned such questions asks them first
LEAST_OWN_SCORE = 0.1  # of the selector: in a category that does not suit the photo, they would be guesses
WRONG_OPTIONS = 3
ROUNDS = 12


@dataclass(frozen=True)
class Order:
    """What is wanted of one photo."""

    categories: Sequence[str]
    count: int
    one_each: bool  # of a category
    is_narrowed: bool  # by the user, who then wants what there is, dull or not
    about: Collection[Thing] | None = None
    level: str | None = None
    least_confidence: float | None = None  # if not None, only questions with so sure an answer
    spare: Sequence[str] = ()  # those of the categories that serve only to make up a few questions


class Writer:
    def __init__(self, model: QuestionModel) -> None:
        self._model, self._wording = model, Wording(model)
        self._categories = model.vocabulary.categories

    def write(
        self, scene: Scene, reading: Reading, order: Order, read: Sequence[Fact] = ()
    ) -> list[Question]:
        """`read` are the facts about text, which a survey of the scene cannot find."""
        merits = {}
        for fact in self._facts(scene, reading, order, read):
            category = self._categories.index(fact.aspect.network_category)
            selector, focus = reading.selector[category], reading.focus[category, reading.region(fact)]
            merits[fact] = merit(
                scene, fact, float(selector), float(focus), fact.aspect.category in order.spare
            )
        worded: list[tuple[Fact, str]] = []
        for _ in range(ROUNDS if merits else 0):
            chosen = choose(scene, merits, order.count, order.one_each, order.is_narrowed)
            texts = self._wording.word(scene, reading, list(chosen.values())) if chosen else []
            worded = [(fact, text) for fact, text in zip(chosen.values(), texts, strict=True) if text]
            if len(worded) == len(chosen):
                break
            failed = [fact for fact, text in zip(chosen, texts, strict=True) if not text]
            # An own fact stands several times. Where one found no wording, the unchosen would find none.
            spent = [fact.aspect for fact in failed if fact.aspect.id == OWN]
            merits = {
                x: p for x, p in merits.items() if x not in failed and (x in chosen or x.aspect not in spent)
            }
        return [self._question(scene, reading, fact, text) for fact, text in worded]

    def _facts(self, scene: Scene, reading: Reading, order: Order, read: Sequence[Fact]) -> Iterator[Fact]:
        facts = filter(
            self._model.can_word, [*survey(scene, order.about or (), order.level == "hard"), *read]
        )
        for fact in (*facts, *self._own(scene, reading, order)):
            # A question of the model's own has no fact behind it, but the answerer may yet know.
            is_sure_enough = fact.aspect.id == OWN or (
                fact.is_answered and fact.confidence >= (order.least_confidence or 0)
            )
            if (
                fact.aspect.category in order.categories
                and order.level in (None, fact.level)
                and (order.about is None or any(thing in order.about for thing in fact.things))
                and (order.least_confidence is None or is_sure_enough)
            ):
                yield fact

    def _own(self, scene: Scene, reading: Reading, order: Order) -> Iterator[Fact]:
        """Room for a user's training questions that fit no aspect. The generator alone knows them."""
        if scene.tones.blank or not reading.is_familiar:
            return
        scores = dict(zip(self._categories, reading.selector, strict=True))
        suited = [x for x in order.categories if scores.get(x, 0) > LEAST_OWN_SCORE]
        for subject in (None, *(each for each in referents(scene) if not each.which)):
            for category in suited:
                fact = Fact(Aspect(OWN, category, "own"), subject)
                if share := self._model.own_share(category, form_of(fact)):
                    aspect = Aspect(OWN, category, "own", level="medium", worth=OWN_WORTH + math.log(share))
                    yield from (Fact(aspect, subject) for _ in range(1 if order.one_each else order.count))

    def _question(self, scene: Scene, reading: Reading, fact: Fact, text: str) -> Question:
        category, answer, options = fact.aspect.category, None, []
        if fact.value and fact.is_answered:
            answer = Answer(fact.value.lower(), round(fact.confidence, 3))
            options = [each.lower() for each in (fact.value, *fact.wrong[:WRONG_OPTIONS]) if fact.wrong]
            # Seeded by the photo, so that the answer's place tells nothing and every run is the same.
            random.Random(f"{text} {fact.confidence:.3f}").shuffle(options)
        return Question(
            text,
            category,
            round(float(reading.selector[self._categories.index(fact.aspect.network_category)]), 3),
            [scene.things.index(thing) for thing in fact.things],
            answer,
            fact.aspect.name or None,
            fact.level,
            list(YES_NO) if answer and answer.text in YES_NO else options,
            list(fact.steps),
        )
