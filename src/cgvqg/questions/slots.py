"""The generator writes a slot for each thing, and the scene fills it. So it cannot name what is not there."""

from collections.abc import Sequence
from typing import NamedTuple

from cgvqg.scene.facts import Fact
from cgvqg.text.words import sentence

THING, WHICH, OTHER, A_THING, CUE = SLOTS = ("<thing>", "<which>", "<other>", "<a>", "<cue>")


class Form(NamedTuple):
    """What the generator must know of a fact's subject, for its words to agree with it."""

    present: bool = False
    plural: bool = False
    modified: bool = False  # a phrase says which one

    @property
    def number(self) -> int:
        return self.present + self.plural + 2 * self.modified


FORMS = (Form(), Form(True), Form(True, True), Form(True, False, True), Form(True, True, True))


def form_of(fact: Fact) -> Form:
    return Form(True, fact.subject.is_plural, bool(fact.subject.which)) if fact.subject else Form()


def fillers(fact: Fact) -> dict[str, str]:
    """The slots that this fact can fill."""
    found = {OTHER: fact.other.phrase if fact.other else "", CUE: fact.cue}
    if subject := fact.subject:
        found |= {THING: subject.noun, WHICH: subject.which, A_THING: subject.name.with_article}
    return {slot: words for slot, words in found.items() if words}


def filled(words: Sequence[str], fact: Fact) -> str | None:
    """The question, or None if the words leave out something that the fact is about."""
    slots = fillers(fact)
    written = {THING if word == A_THING else word for word in words}
    if not (slots.keys() & {THING, WHICH, OTHER}) <= written:
        return None
    return sentence([slots.get(word, word) for word in words])
