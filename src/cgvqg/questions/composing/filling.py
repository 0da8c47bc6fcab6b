"""Put objects' names into a recipe's wording."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import product

from cgvqg.questions.checks.referring import Phrase
from cgvqg.questions.composing.recipes import SLOT, Recipe
from cgvqg.questions.composing.references import Reference
from cgvqg.questions.english.form import Words
from cgvqg.questions.english.lexicon import is_gerund
from cgvqg.questions.english.nouns import general_noun, plural, singular, with_article
from cgvqg.questions.english.words import tokenize
from cgvqg.questions.labelling.categorize import categorize

LEAST_WORTH = 0.3  # "to the left of the cup" only makes a long question longer
_CHAIN = re.compile(r"of \{\w+ of ")
_REPEATABLE = frozenset({"the", "a", "an", "on", "in", "of"})

Named = tuple[str, Sequence[Reference]]  # an object's label, and the ways to name it
NOBODY: Named = "", ()


def wordings(
    recipe: Recipe, subject: Named, other: Named, relation: str
) -> Iterator[tuple[Words, Phrase | None]]:
    """Each way to put the recipe that reads well, with the phrase in it that says which object is meant."""
    # "What is under the laptop on the table?" answers itself.
    may_relate = not (relation or recipe.terms.is_slight or category_of(recipe) == "positional_reasoning")
    may_place = "alone" not in recipe.terms.needs
    its = [each for each in subject[1] if _reads_well(recipe, each.phrase, may_place, may_relate)]
    others = [
        each
        for each in other[1]
        if each.determiner == "the" and _reads_well(recipe, each.phrase, True, False)
    ]
    for it, that in product(
        its if "it" in recipe.slots else [None], others if "other" in recipe.slots else [None]
    ):
        phrases = [each.phrase for each in (it, that) if each and each.phrase]
        if len(phrases) < 2:
            yield _filled(recipe, subject[0], it, other[0], that, relation), next(iter(phrases), None)


@cache
def category_of(recipe: Recipe) -> str:
    """That of its plainest wording: which objects fill it does not change what is asked."""
    words = _filled(recipe, "dog", Reference("the", "dog"), "bench", Reference("the", "bench"), "next to")
    return str(categorize(" ".join(words)))


def _reads_well(recipe: Recipe, phrase: Phrase | None, may_place: bool, may_relate: bool) -> bool:
    if phrase is None:
        return True
    if phrase.adjective:
        return may_place and recipe.words.isdisjoint(("left", "right", "side", "closer"))
    # "How many of the legs of the cow on the left" is too much of a chain.
    if not recipe.words.isdisjoint(set(phrase.words) - _REPEATABLE) or _CHAIN.search(recipe.wording):
        return False
    if phrase.other is None:
        return may_place
    # In "Is the person holding a racket looking up?" the reader takes "holding" for the question.
    is_misread = is_gerund(phrase.words[0]) and (
        recipe.wording.startswith("Is ") or "wearing" in recipe.words
    )
    return may_relate and not is_misread and phrase.worth > LEAST_WORTH


@lru_cache(maxsize=16384)
def _filled(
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
