"""The ways in which a recipe may name an object."""

from typing import NamedTuple

from cgvqg.questions.checks.layout import Layout
from cgvqg.questions.checks.referring import Phrase, Referrer
from cgvqg.questions.checks.suitability import DETAIL
from cgvqg.questions.checks.verbs import role_of
from cgvqg.questions.english.nouns import has_a_singular, singular

_OTHER_NAMES = {"airplane": "plane", "couch": "sofa", "refrigerator": "fridge", "tennis racket": "racket"}


class Reference(NamedTuple):
    determiner: str
    name: str
    phrase: Phrase | None = None

    def text(self, part: str = "") -> str:
        """With a `part`, of that part of the object."""
        before, after = (self.phrase.adjective, self.phrase.words) if self.phrase else ((), ())
        whole = " ".join([self.determiner, *before, self.name, *after])
        if not part:
            return whole
        return f"the {part} of {whole}" if after else f"{whole}'s {part}"


def references(layout: Layout, referrer: Referrer, index: int) -> list[Reference]:
    thing = layout.things[index]
    if not has_a_singular(thing.label):
        return []
    alike, role = layout.by_label[thing.label], role_of(layout, index)
    names = [name for name in (singular(thing.label), _OTHER_NAMES.get(thing.label), role) if name]
    determiners = [] if alike != [index] else ["the", "this"] if thing.size > DETAIL else ["the"]
    return [Reference(determiner, name) for name in names for determiner in determiners] + [
        Reference("the", name, phrase)
        for phrase in referrer.phrases(index, alike)
        for name in names
        # "The skier on skis" says it twice.
        if "'s" not in phrase.words and (name != role or phrase.other is None)
    ]
