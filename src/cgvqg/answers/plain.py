"""Recognize the typed questions that boxes can settle. Our own come with their facts."""

import re
from typing import Literal, NamedTuple

from cgvqg.scene.things import Scene
from cgvqg.scene.vocabulary import Name
from cgvqg.text.words import tokenize


class Plain(NamedTuple):
    asks: Literal["presence", "count", "side"]
    name: Name
    other: Name | None = None  # what the side is of; None for the photo
    claim: str | None = None  # a side, which makes it a yes/no question


_PHOTO = r"(?:the|this) (?:photo|photograph|picture|image|scene|shot|frame)"
_SEEN = (
    rf"(?: (?:are|is))?(?: there)?(?: (?:visible|shown|seen|pictured|present|here))*(?: (?:in|on) {_PHOTO})?"
)
_YOU_SEE = r"(?:can|do) you see"
_PRESENCE = re.compile(rf"(?:(?:is|are) there|{_YOU_SEE}) (?:an? |any )?(?P<noun>.+?){_SEEN}")
_COUNT = re.compile(rf"how many (?P<noun>.+?)(?: {_YOU_SEE}| can be)?{_SEEN}")
_OF = rf"(?: (?:of|in) {_PHOTO}| of the (?P<other>.+?))?"
_SIDES = (
    re.compile(
        r"(?:is|are) the (?P<noun>.+?) (?:(?:to|on) the )?"
        rf"(?:(?:left|right) or (?:(?:to |on )?the )?(?:left|right)|(?P<claim>left|right))(?: side)?{_OF}"
    ),
    re.compile(rf"(?:on )?(?:which|what) side{_OF} is the (?P<noun>.+?)(?: on)?"),
)


def recognize(question: str, scene: Scene) -> Plain | None:
    words = " ".join(tokenize(question))
    if (found := _PRESENCE.fullmatch(words)) and (name := _name(found["noun"], scene)):
        return Plain("presence", name)
    if (found := _COUNT.fullmatch(words)) and (name := _name(found["noun"], scene)):
        return Plain("count", name)
    for pattern in _SIDES:
        if (found := pattern.fullmatch(words)) and (name := _name(found["noun"], scene)):
            other = _name(found["other"], scene) if found["other"] else None
            if bool(other) == bool(found["other"]) and other is not name:
                return Plain("side", name, other, found.groupdict().get("claim"))
    return None


def _name(noun: str, scene: Scene) -> Name | None:
    """A user's own label for a box, or a word of the vocabulary."""
    for thing in scene.things:
        if noun in (" ".join(tokenize(word)) for word in (thing.label, thing.name.word, thing.name.plural)):
            return thing.name
    name = scene.namer.vocabulary.find(noun)
    if name and name.is_a("animal") and noun not in (name.word.lower(), name.plural.lower()):
        return None  # a "puppy" is only some dogs, and a box cannot tell which
    return name
