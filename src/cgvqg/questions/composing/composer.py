"""Make candidates from the recipes whose needs a photo's objects meet."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import product

from cgvqg.questions.checks import doubt
from cgvqg.questions.checks.candidates import Candidate
from cgvqg.questions.checks.giveaways import aspect_of, color_of, concepts, number_of, place_of, told_by
from cgvqg.questions.checks.layout import Layout
from cgvqg.questions.checks.needs import OF_THE_KIND, are_met
from cgvqg.questions.checks.referring import Phrase, Referrer
from cgvqg.questions.composing.filling import NOBODY, Named, category_of, wordings
from cgvqg.questions.composing.pairs import Pairing, is_only, pairings
from cgvqg.questions.composing.recipes import OWN, Recipe, headings_for
from cgvqg.questions.composing.references import references
from cgvqg.questions.english.form import Words
from cgvqg.questions.english.nouns import has_a_singular
from cgvqg.questions.english.premises import takes_yes_or_no

# What a usual question of the generator's scores, so that these compete with those on equal terms.
LOG_PROBABILITY = -3.0

Interests = Mapping[str, float]  # the model's interest in one region, for each category that is wanted


class Composer:
    def __init__(
        self, layout: Layout, referrer: Referrer, given_words: frozenset[str], in_color: bool
    ) -> None:
        self._layout, self._given_words, self._in_color = layout, given_words, in_color
        self._references = cache(partial(references, layout, referrer))

    def about_the_scene(self, interests: Interests) -> Iterator[Candidate]:
        for recipe in (recipe for heading in headings_for(None) for recipe in heading.recipes):
            if self._suits(recipe, interests, []):
                for words, _ in wordings(recipe, NOBODY, NOBODY, ""):
                    yield Candidate(
                        words=words,
                        category=category_of(recipe),
                        gist=recipe.line,
                        log_probability=LOG_PROBABILITY,
                        interest=interests[category_of(recipe)],
                        yes_no=takes_yes_or_no(words),
                        composed=True,
                        slightness=recipe.terms.is_slight,
                        hides=recipe.terms.hides,
                    )

    def about(self, subject: int, interests: Interests, only_own: bool) -> Iterator[Candidate]:
        """With `only_own`, only if the generator has no word for its label."""
        layout, label = self._layout, self._layout.things[subject].label
        is_sure = layout.things[subject].sure
        for heading in headings_for(label):
            if only_own and OWN not in heading.subjects:
                continue
            for pairing, recipe in product(pairings(layout, heading, subject), heading.recipes):
                if not is_sure and "one" not in recipe.slots:
                    continue  # only "Is there a ..." may name what might not be there
                members = [subject] if OF_THE_KIND.isdisjoint(recipe.terms.needs) else layout.by_label[label]
                if self._suits(recipe, interests, members) and self._suits_pair(recipe, subject, pairing):
                    named = self._named(subject), self._named(pairing.other)
                    for words, phrase in wordings(recipe, *named, pairing.relation):
                        yield self._candidate(recipe, words, phrase, members, pairing.other, interests)

    def _suits(self, recipe: Recipe, interests: Interests, members: Sequence[int]) -> bool:
        category = category_of(recipe)
        is_wanted = category in interests and (self._in_color or category != "color")
        return is_wanted and are_met(recipe.terms.needs, self._layout, self._given_words, members)

    def _suits_pair(self, recipe: Recipe, subject: int, pairing: Pairing) -> bool:
        layout, label = self._layout, self._layout.things[subject].label
        if pairing.other is None:
            return True
        # "What is next to the cup?" needs one thing for its answer.
        is_open = "relation" in recipe.slots and "kind" not in recipe.slots
        if is_open and not (
            label != "person" and has_a_singular(label) and is_only(layout, subject, pairing)
        ):
            return False
        return are_met(recipe.terms.other_needs, layout, self._given_words, [pairing.other])

    def _named(self, index: int | None) -> Named:
        return NOBODY if index is None else (self._layout.things[index].label, self._references(index))

    def _candidate(
        self,
        recipe: Recipe,
        words: Words,
        phrase: Phrase | None,
        members: list[int],
        other: int | None,
        interests: Interests,
    ) -> Candidate:
        layout, subject, category = self._layout, members[0], category_of(recipe)
        is_answer = recipe.terms.asks_for_subject
        beside = [index for index in (other, phrase.other if phrase else None) if index is not None]
        # "Is there a cup ..." and "Is anyone ..." take neither for granted.
        given = [] if "one" in recipe.slots else members
        pointed_at = [index for index in beside if index != other or "other" in recipe.slots]
        places = frozenset(place_of(layout, subject, index) for index in beside)
        hides = self._hidden(recipe, members, beside) | (
            places if is_answer or "side" in recipe.terms.hides else set()
        )
        counts = category == "counting" and len(members) > 1
        return Candidate(
            words=words,
            category=category,
            gist=(recipe.line, subject),
            log_probability=LOG_PROBABILITY,
            interest=interests[category],
            objects=(*beside, subject) if is_answer else (*members, *beside),
            kinds=len({layout.things[index].label for index in (subject, *beside)}),
            names=recipe.names_an_object,
            yes_no=takes_yes_or_no(words),
            composed=True,
            slightness=recipe.terms.is_slight,
            prominence=min(layout.things[index].size for index in (subject, *beside)),
            phrase_worth=phrase.worth if phrase else 0,
            doubt=doubt.of_question(layout, given, pointed_at, phrase, counts),
            tells=(told_by(layout, words, pointed_at if is_answer else given + pointed_at) | places) - hides,
            hides=hides,
        )

    def _hidden(self, recipe: Recipe, members: Sequence[int], beside: Sequence[int]) -> frozenset[str]:
        """What the answer would tell of the subject."""
        label, category = self._layout.things[members[0]].label, category_of(recipe)
        hides = recipe.terms.hides
        if recipe.terms.asks_for_subject or "one" in recipe.slots:
            hides |= concepts(tuple(label.split()))
        if members[1:]:
            hides |= {number_of(label) if category == "counting" else aspect_of(category, label)}
        if category == "color":
            is_of_the_other = recipe.wording.startswith("What color is {other}")
            hides |= {color_of(self._layout, beside[0] if is_of_the_other else members[0])}
        return hides
