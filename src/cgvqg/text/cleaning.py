"""Turns questions as people typed them into text that a model may learn from."""

import re
from collections.abc import Sequence

from cgvqg.text.grammar import repair, restore_apostrophes
from cgvqg.text.neutral import neutralize
from cgvqg.text.sensitive import UNSAFE_WORDS, is_sensitive
from cgvqg.text.words import tokenize

__all__ = ["UNSAFE_WORDS", "clean", "is_acceptable"]

# One spelling for each word, so that the model does not split what it learns between two.
_SPELLINGS = {
    wrong: right.split()
    for wrong, right in (
        pair.split("=")
        for pair in re.split(
            r",\s+",
            """colour=color, colours=colors, coloured=colored, colourful=colorful, grey=gray, flavour=flavor,
            centre=center, favourite=favorite, aeroplane=airplane, busses=buses, doughnut=donut,
            doughnuts=donuts,
            racquet=racket, racquets=rackets, hotdog=hot dog, hotdogs=hot dogs, cellphone=cell phone,
            cellphones=cell phones, pic=picture, foto=photo, thru=through, whats=what is, wheres=where is,
            waht=what, wht=what, teh=the, isnt=isn't, doesnt=doesn't, dont=don't, sandwhich=sandwich,
            sheeps=sheep, luggages=luggage, furnitures=furniture, aircrafts=aircraft, persons=people,
            peoples=people 's, mens=men 's, womens=women 's, childrens=children 's, weared=worn,
            man-made=artificial, manmade=artificial, policeman=police officer, policemen=police officers,
            policewoman=police officer, fireman=firefighter, firemen=firefighters""",
        )
    )
}
_PHRASES = {
    **{"&": " and ", "%": " percent ", "man made": "man-made", "made off": "made of"},
    **{"he or she": "he", "he/she": "he", "his or her": "his", "his/her": "his"},
}
_PHRASE = re.compile(r"[&%]|\b(?:man made|made off|he(?: or |/)she|his(?: or |/)her)\b")
# The full stop of a short word is taken for an abbreviation's: "St. Louis", "Fig. 2".
_SECOND_SENTENCE = re.compile(r"(?:[?!;]|[a-z]{4}\.)\s+[a-z]")


def clean(text: str) -> list[str] | None:
    """The tokens of the question, neutral and mended, or None if it should not be learned."""
    text = text.lower()
    if _SECOND_SENTENCE.search(text):
        return None
    text = _PHRASE.sub(lambda found: _PHRASES[found[0]], text)
    tokens = neutralize(_respell(restore_apostrophes(tokenize(text))))
    if tokens is not None:
        tokens = repair(tokens)
    return tokens if tokens is not None and not is_sensitive(tokens) else None


def is_acceptable(tokens: Sequence[str]) -> bool:
    """Whether the question is fit to show as it stands: not sensitive, and with nothing to mend."""
    return not is_sensitive(tokens) and repair(restore_apostrophes(tokens)) == list(tokens)


def _respell(tokens: list[str]) -> list[str]:
    if _SPELLINGS.keys().isdisjoint(tokens):
        return tokens
    return [word for token in tokens for word in _SPELLINGS.get(token, (token,))]
