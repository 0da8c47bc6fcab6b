"""Have the generator write many questions for a photo, from the words that the photo allows."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from cgvqg.arrays import Array
from cgvqg.questions.beam import Beam, State, beam_search
from cgvqg.questions.checks.needs import Terms
from cgvqg.questions.checks.support import Scope, Support
from cgvqg.questions.checks.vetting import Guide
from cgvqg.questions.config import END
from cgvqg.questions.english.form import Form, form_of
from cgvqg.questions.english.lexicon import AUXILIARIES
from cgvqg.questions.english.premises import NEUTRAL
from cgvqg.questions.model import QuestionModel, Reading

BEAMS = 184
GUIDED_BEAMS = 96  # fewer will do where none is spent on a wording that is then dropped
# Less likely questions than this are mostly odd. A wider or guided search goes down to the second figure.
USUAL_FLOOR, LOWEST_FLOOR = -7.6, -9.0
INTEREST = 0.5  # how much a prompt's interest counts in the search
LEAST_END = -1.5
YES_NO_COST = 1.0  # or such questions, the easiest to write, would fill the beams
LIKELY_ANSWER = 0.2
LEAST_ANSWERS = 20  # a model that has learned fewer is sure of every answer, and wrong


NO_TERMS = Terms.parse("")


class Prompt(NamedTuple):
    category: int
    region: int
    interest: float


class Draft(NamedTuple):
    form: Form
    category: str
    region: int
    interest: float
    log_probability: float
    likely_answers: tuple[str, ...]
    blind_certainty: float  # how sure one can be of the answer without the photo
    terms: Terms  # from the model's vetted wordings
    trusted: bool  # it is worded as a user's own training data is, which our rules may not foresee


class Drafter:
    def __init__(self, model: QuestionModel, support: Support) -> None:
        self._model, self._support = model, support
        self._trusted = frozenset(model.vocabulary.trusted_words) - NEUTRAL
        self._opens_yes_no = support.mask(AUXILIARIES)

    def draft(
        self, reading: Reading, prompts: Sequence[Prompt], scopes: Mapping[int, Scope], effort: float
    ) -> list[Draft]:
        """`scopes` has one for each prompt's region. `effort` scales the search."""
        vocabulary = self._model.vocabulary
        labels = {label for scope in scopes.values() for label in scope.labels}
        guide = self._model.vetting.guide(labels) if self._model.vetting else None
        formed = [
            (beam, form)
            for beam in self._search(reading, prompts, scopes, guide, effort)
            if (form := form_of(tuple(vocabulary.words[number] for number in beam.words)))
        ]
        likely: list[list[str]] = [[] for _ in formed]
        certainties = [0.0] * len(formed)
        if formed and len(vocabulary.answers) >= LEAST_ANSWERS:
            seeing, blind = self._model.guess_answers([beam for beam, _ in formed])
            certainties = blind.max(axis=1).tolist()
            for row, answer in np.argwhere(seeing > LIKELY_ANSWER).tolist():
                likely[row].append(vocabulary.answers[answer])
        return [
            Draft(
                form=form,
                category=vocabulary.categories[prompts[beam.prompt].category],
                region=prompts[beam.prompt].region,
                interest=prompts[beam.prompt].interest,
                log_probability=beam.log_probability + YES_NO_COST * form.yes_no,
                likely_answers=tuple(answers),
                blind_certainty=certainty,
                terms=guide.terms(beam.words) if guide else NO_TERMS,
                trusted=not self._trusted.isdisjoint(form.words),
            )
            for (beam, form), answers, certainty in zip(formed, likely, certainties, strict=True)
        ]

    def _search(
        self,
        reading: Reading,
        prompts: Sequence[Prompt],
        scopes: Mapping[int, Scope],
        guide: Guide | None,
        effort: float,
    ) -> list[Beam]:
        masks = np.empty((max(scopes) + 1, 2, len(self._opens_yes_no)), np.float32)
        for number, scope in scopes.items():
            masks[number] = np.where(self._support.allowed(reading, scope), 0, -np.inf)
        category, region, interest = map(np.array, zip(*prompts, strict=True))
        gates = reading.gates[category, region]

        def step(words: Array, state: State) -> tuple[Array, State]:
            hidden, cell, prompt = state
            following, hidden, cell = self._model.generator(
                word=np.ascontiguousarray(words[:, -1]), state=hidden, cell=cell, gates=gates[prompt]
            )
            if words.shape[1] == 1:
                following += masks[region, 0] - YES_NO_COST * self._opens_yes_no
            else:
                following += masks[region[prompt], self._opens_yes_no[words[:, 1]].view(np.int8)]
            if guide:
                following[~guide.following(words[:, 1:])] = -np.inf
            # Where the likely next word is barred, stopping short is no answer: "What are the zebras?"
            following[following[:, END] < LEAST_END, END] = -np.inf
            return following, (hidden, cell, prompt)

        start, total = reading.start[category], round((GUIDED_BEAMS if guide else BEAMS) * effort)
        return beam_search(
            step,
            (start, np.zeros_like(start), np.arange(len(prompts))),
            INTEREST * interest,
            per_prompt=max(total // 12, 2 * total // len(prompts)),
            total=total,
            floor=LOWEST_FLOOR if guide else max(USUAL_FLOOR - 2 * math.log(effort), LOWEST_FLOOR),
        )
