"""Fill the recipes that a photo's objects meet."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache, partial
from itertools import product

from cgvqg.questions.checks import doubt
from cgvqg.questions.checks.candidates import Candidate
from cgvqg.questions.checks.giveaways import aspect_of, color_of, concepts, number_of, place_of, told_by
from cgvqg.questions.checks.layout import Layout
from cgvqg.questions.checks.needs import OF_THE_KIND, are_met
from cgvqg.questions.checks.referring import Phrase, Referrer
from cgvqg.questions.composing.pairs import Pairing, is_only, pairings
from cgvqg.questions.composing.recipes import OWN, SLOT, Recipe, headings_for
from cgvqg.questions.composing.references import Reference, references
from cgvqg.questions.english.form import Words
from cgvqg.questions.english.lexicon import is_gerund
from cgvqg.questions.english.nouns import general_noun, has_a_singular, plural, singular, with_article
from cgvqg.questions.english.premises import takes_yes_or_no
from cgvqg.questions.english.words import tokenize
from cgvqg.questions.labelling.categorize import categorize

# What a usual question of the generator's scores, so that these compete with those on equal terms.
LOG_PROBABILITY = -3.0
LEAST_WORTH = 0.3  # "to the left of the cup" only makes a long question longer
_CHAIN = re.compile(r"of \{\w+ of ")
_REPEATABLE = frozenset({"the", "a", "an", "on", "in", "of"})


class Composer:
    def __init__(
        self, layout: Layout, referrer: Referrer, given_words: frozenset[str], in_color: bool
    ) -> None:
        self._layout, self._given_words, self._in_color = layout, given_words, in_color
        self._references = cache(partial(references, layout, referrer))

    def about_the_scene(self) -> Iterator[Candidate]:
        for recipe in (recipe for heading in headings_for(None) for recipe in heading.recipes):
            if are_met(recipe.terms.needs, self._layout, self._given_words, []):
                words, hides = tuple(tokenize(recipe.wording)), recipe.terms.hides
                category = category_of(recipe)
                if self._in_color or category != "color":
                    yield Candidate(
                        words,
                        category,
                        recipe.line,
                        LOG_PROBABILITY,
                        hides=hides,
                        slightness=recipe.terms.is_slight,
                        composed=True,
                    )

    def about(self, subjects: Sequence[int], only_own: bool) -> Iterator[Candidate]:
        """With `only_own`, just about the labels that the generator has no word for."""
        layout = self._layout
        for subject in subjects:
            for heading in headings_for(layout.things[subject].label):
                if not only_own or OWN in heading.subjects:
                    for pairing, recipe in product(pairings(layout, heading, subject), heading.recipes):
                        if members := self._members(recipe, subject, pairing):
                            yield from self._worded(recipe, members, pairing)

    def _members(self, recipe: Recipe, subject: int, pairing: Pairing) -> list[int]:
        """What the recipe would be about: the subject or all of its kind. Empty if a need is not met."""
        layout, (needs, other_needs, *_) = self._layout, recipe.terms
        label = layout.things[subject].label
        members = [subject] if OF_THE_KIND.isdisjoint(needs) else layout.by_label[label]
        if not are_met(needs, layout, self._given_words, members):
            return []
        if pairing.other is not None and not are_met(other_needs, layout, self._given_words, [pairing.other]):
            return []
        if "relation" in recipe.slots and "kind" not in recipe.slots:
            return (
                members
                if label != "person" and has_a_singular(label) and is_only(layout, subject, pairing)
                else []
            )
        return members

    def _worded(self, recipe: Recipe, members: list[int], pairing: Pairing) -> Iterator[Candidate]:
        layout, (other, relation) = self._layout, pairing
        label = layout.things[members[0]].label
        other_label = "" if other is None else layout.things[other].label
        category = category_of(recipe)
        if category == "color" and not self._in_color:
            return
        # "What is under the laptop on the table?" answers itself.
        may_relate = other is None and category != "positional_reasoning" and not recipe.terms.is_slight
        its = self._fitting(recipe, "it", members[0], may_relate)
        for it, that in product(its, self._fitting(recipe, "other", other, False)):
            if not (it and that and (that.determiner == "this" or (it.phrase and that.phrase))):
                words = _fill(recipe, label, it, other_label, that, relation)
                yield self._candidate(
                    recipe, words, category, members, other, it if it and it.phrase else that
                )

    def _fitting(
        self, recipe: Recipe, slot: str, index: int | None, may_relate: bool
    ) -> Sequence[Reference | None]:
        if index is None or slot not in recipe.slots:
            return [None]

        def reads_well(phrase: Phrase) -> bool:
            if slot == "it" and "alone" in recipe.terms.needs and phrase.other is None:
                return False
            if phrase.adjective:
                return recipe.words.isdisjoint(("left", "right", "side", "closer"))
            # "How many of the legs of the cow on the left" is too much of a chain.
            if not recipe.words.isdisjoint(set(phrase.words) - _REPEATABLE) or _CHAIN.search(recipe.wording):
                return False
            is_misread = is_gerund(phrase.words[0]) and (
                recipe.wording.startswith("Is ") or "wearing" in recipe.words
            )
            return phrase.other is None or (may_relate and not is_misread and phrase.worth > LEAST_WORTH)

        return [each for each in self._references(index) if each.phrase is None or reads_well(each.phrase)]

    def _candidate(
        self,
        recipe: Recipe,
        words: Words,
        category: str,
        members: list[int],
        other: int | None,
        reference: Reference | None,
    ) -> Candidate:
        layout, subject, phrase = self._layout, members[0], reference and reference.phrase
        label = layout.things[subject].label
        beside = [index for index in (other, phrase.other if phrase else None) if index is not None]
        named = beside if recipe.terms.asks_for_subject else [*members, *beside]
        places = {place_of(layout, subject, index) for index in beside}
        hides = recipe.terms.hides
        if recipe.terms.asks_for_subject:
            hides |= concepts(tuple(label.split())) | places
        elif "side" in hides:
            hides |= places
        if "one" in recipe.slots:
            hides |= concepts(tuple(label.split()))
        if members[1:]:
            hides |= {number_of(label) if category == "counting" else aspect_of(category, label)}
        if category == "color":
            hides |= {
                color_of(layout, beside[0] if recipe.wording.startswith("What color is {other}") else subject)
            }
        # "Is there a cup ..." and "Is anyone ..." take neither for granted.
        given = [] if "one" in recipe.slots else members
        pointed_at = [index for index in beside if index != other or "other" in recipe.slots]
        labels = {layout.things[index].label for index in (subject, *beside)}
        return Candidate(
            words=words,
            category=category,
            gist=(recipe.line, subject),
            log_probability=LOG_PROBABILITY,
            objects=tuple(dict.fromkeys([*named, subject])),
            kinds=len(labels),
            names=recipe.names_an_object,
            yes_no=takes_yes_or_no(words),
            composed=True,
            slightness=recipe.terms.is_slight,
            prominence=min(layout.things[index].size for index in (subject, *beside)),
            phrase_worth=phrase.worth if phrase else 0,
            doubt=doubt.of_question(
                layout,
                given,
                pointed_at,
                bool(phrase and phrase.other is None),
                category == "counting" and bool(members[1:]),
            ),
            tells=(
                told_by(layout, words, [*(() if recipe.terms.asks_for_subject else given), *pointed_at])
                | places
            )
            - hides,
            hides=hides,
        )


@lru_cache(maxsize=16384)
def _fill(
    recipe: Recipe, label: str, it: Reference | None, other_label: str, other: Reference | None, relation: str
) -> Words:
    def filling(slot: str) -> str:
        part, _, whole = slot.rpartition(" of ")
        if reference := {"it": it, "other": other}.get(whole):
            return reference.text(part)
        if slot == "kind":
            return general_noun(label)
        return {
            "they": f"the {plural(label)}",
            "one": with_article(singular(label)),
            "many": plural(label),
            "others": plural(other_label),
            "an other": with_article(singular(other_label)),
            "relation": relation,
        }[slot]

    return tuple(tokenize(SLOT.sub(lambda slot: filling(slot[1]), recipe.wording)))


@cache
def category_of(recipe: Recipe) -> str:
    """That of its plainest wording: which objects fill it does not change what is asked."""
    words = _fill(recipe, "dog", Reference("the", "dog"), "bench", Reference("the", "bench"), "next to")
    return str(categorize(" ".join(words)))
