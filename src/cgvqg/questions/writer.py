"""From a photo's regions to its questions: select categories, draft, check, choose."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

from cgvqg.questions.checks import doubt
from cgvqg.questions.checks.candidates import Candidate, Checker
from cgvqg.questions.checks.layout import TOUCHING, Layout
from cgvqg.questions.checks.referring import Referrer
from cgvqg.questions.checks.support import Scope, Support
from cgvqg.questions.checks.verbs import deniable_words
from cgvqg.questions.choosing import choose
from cgvqg.questions.composing.composer import Composer
from cgvqg.questions.drafting import Drafter, Prompt
from cgvqg.questions.english.words import sentence
from cgvqg.questions.merit import NATURAL, USERS_OWN, WEIGHTS
from cgvqg.questions.model import QuestionModel, Reading
from cgvqg.results.rows import Question
from cgvqg.vision.tones import Tones

USUAL_COUNT = 6  # the search is sized for this many questions, and widens for more
MAX_EFFORT = 6
FEW = 3
SUBJECTS_OF_A_KIND = 3
WELL_DETECTED = 0.9


@dataclass(frozen=True)
class View:
    """One photo, as the questions see it."""

    layout: Layout
    tones: Tones
    reading: Reading
    shown: Sequence[int]  # the object behind each region after the first

    @property
    def seed(self) -> int:
        """Differs between photos, and is the same on every run and under any file name."""
        return zlib.crc32(self.reading.selector.round(2).tobytes())

    @property
    def is_readable(self) -> bool:
        """False for blank images, screenshots and noise, where the model's words would be guesses."""
        has_objects = any(thing.sure or thing.score > 0.95 for thing in self.layout.things)
        return not self.tones.blank and bool(has_objects or self.reading.familiarity > 0)


class Writer:
    def __init__(self, model: QuestionModel) -> None:
        self._categories = model.vocabulary.categories
        self._is_users_own = bool(model.vocabulary.trusted_words)
        self._support = Support(model.vocabulary)
        self._drafter = Drafter(model, self._support)

    def write(
        self, view: View, categories: Sequence[str], wanted: int, one_each: bool, about: Sequence[int] | None
    ) -> list[Question]:
        """Up to `wanted` questions of the given categories; with `about`, only about those objects."""
        if not wanted or not view.is_readable:
            return []
        weights = USERS_OWN if self._is_users_own else NATURAL if one_each else WEIGHTS
        effort = min(max(wanted / USUAL_COUNT, 1), MAX_EFFORT)
        chosen = choose(
            self.candidates(view, categories, one_each, about, effort), wanted, one_each, weights, view.seed
        )
        # A category that the selector chose may have no good question, but a count was asked for.
        if len(chosen) < (min(wanted, FEW) if one_each else wanted) and effort < MAX_EFFORT:
            candidates = self.candidates(view, categories, one_each, about, min(3 * effort, MAX_EFFORT))
            chosen = choose(candidates, wanted, one_each, weights, view.seed)
        scores = dict(zip(self._categories, view.reading.selector.tolist(), strict=True))
        return [
            Question(sentence(each.words), each.category, round(scores[each.category], 3), list(each.objects))
            for each in chosen
        ]

    def candidates(
        self, view: View, categories: Sequence[str], evenly: bool, about: Sequence[int] | None, effort: float
    ) -> list[Candidate]:
        layout, reading = view.layout, view.reading
        focuses = _focuses(view, about)
        prompts = []
        for category in map(self._categories.index, categories):
            interest = reading.interest[category]
            # When each category is to have a question, a rare one needs as many beams as a common one.
            interest = interest - interest.max() * evenly
            prompts += [Prompt(category, region, float(interest[region])) for region in focuses]
        if not prompts:
            return []
        known = layout, Referrer(layout), self._support.given_words(reading), view.tones.in_color
        checker = Checker(*known)
        scopes = {region: _scope(layout, subjects) for region, subjects in focuses.items()}
        drafts = self._drafter.draft(reading, prompts, scopes, effort)
        found = [each for draft in drafts for each in checker.candidates(draft, focuses[draft.region])]
        composer = Composer(*known)
        for region, subjects in focuses.items():
            interests = {
                self._categories[each.category]: each.interest for each in prompts if each.region == region
            }
            # A model that has learned a user's own questions asks in their way, not ours.
            if not subjects and not self._is_users_own:
                found += composer.about_the_scene(interests)
            # With the whole scene go the objects that are too doubtful for a region of their own.
            for subject in subjects or _doubtful(layout):
                found += composer.about(subject, interests, only_own=self._is_users_own)
        found = [each for each in found if each.doubt < doubt.MOST]
        return found if about is None else _about(found, layout, about)


def _about(candidates: Sequence[Candidate], layout: Layout, about: Sequence[int]) -> list[Candidate]:
    """Those about just these objects or, where no phrase singles them out, about them and their like."""
    rivals = {other for index in about for other in layout.by_label[layout.things[index].label]} - set(about)
    touching = [each for each in candidates if not set(about).isdisjoint(each.objects)]
    return [each for each in touching if rivals.isdisjoint(each.objects)] or touching


def _focuses(view: View, about: Sequence[int] | None) -> dict[int, list[int]]:
    """The regions to write about, each with the objects that its questions may single out."""
    layout = view.layout
    focuses: dict[int, list[int]] = {0: []} if about is None else {}
    for alike in layout.by_label.values():
        subjects = [
            index for index in alike if layout.things[index].sure and (about is None or index in about)
        ]
        if subjects and subjects[0] in view.shown:
            focuses[1 + view.shown.index(subjects[0])] = subjects[:SUBJECTS_OF_A_KIND]
    return focuses


def _doubtful(layout: Layout) -> list[int]:
    """The largest of each kind that was detected well, but that no question may take for granted."""
    largest = (alike[0] for label, alike in layout.by_label.items() if label not in layout.sure_labels)
    return [index for index in largest if layout.things[index].score > WELL_DETECTED]


def _scope(layout: Layout, subjects: Sequence[int]) -> Scope:
    together = [other for subject in subjects for other in layout.related(subject, *TOUCHING)]
    labels = layout.sure_labels & {layout.things[index].label for index in (*subjects, *together)}
    return Scope(labels, deniable_words(layout, subjects))
