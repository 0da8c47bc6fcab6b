"""From a question's text to its tokens, and back."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache

# A decimal number or a time, a word with its inner hyphens and apostrophes, or a lone possessive.
_WORD = re.compile(r"\d+(?:[.:]\d+)+\b|[^\W_]+(?:[-'][^\W_]+)*|(?<= )'s\b")
# The apostrophe of "the players' bench", in a text where it cannot be closing a quotation.
_PLURAL_POSSESSIVE = re.compile(r"(?<=\ws)'(?= +\w)")
_OPENING_QUOTE = re.compile(r"(?<!\w)'")
# After these words "'s" is a verb, not a possessive.
_SUBJECTS = frozenset(
    {"what", "where", "who", "how", "why", "when", "that", "there", "here", "it", "he", "she"}
)
_BEFORE_A_CHOICE = re.compile(r"^(which (?:\w+ )?is (?:\w+er|more \w+))(?= the .* or )")
_SHORT_VERBS = {"re": "are", "ve": "have", "ll": "will", "d": "would", "m": "am"}
_CAPITALS = {word.lower(): word for word in ("I", "TV", "TVs", "DVD", "PC", "SUV", "USA", "CT", "MRI", "Wii")}


@cache
def word_set(words: str) -> frozenset[str]:
    """A word class, written as running text."""
    return frozenset(words.split())


def has_any(tokens: Iterable[str], words: str) -> bool:
    return not word_set(words).isdisjoint(tokens)


def tokenize(text: str) -> list[str]:
    """Lower-case words without punctuation. The possessive "'s" is a token; "what's" is "what", "is"."""
    text = unicodedata.normalize("NFC", text.lower()).replace("\u2019", "'").replace("`", "'")
    if "'" not in text:
        return _WORD.findall(text)
    if not _OPENING_QUOTE.search(text):
        text = _PLURAL_POSSESSIVE.sub("'s", text)
    return [token for word in _WORD.findall(text) for token in _split_apostrophe(word)]


def _split_apostrophe(word: str) -> list[str]:
    stem, _, ending = word.rpartition("'")
    if stem and ending == "s":
        return [*_split_apostrophe(stem), "is" if stem in _SUBJECTS else "'s"]
    if stem and ending in _SHORT_VERBS:
        return [*_split_apostrophe(stem), _SHORT_VERBS[ending]]
    return [word]


def sentence(tokens: Sequence[str]) -> str:
    """The question as it is shown: capitalized, with a question mark."""
    text = " ".join(_CAPITALS.get(token, token) for token in tokens)
    text = re.sub(r"(?<=[^isu ]s) 's(?= )", "'", text).replace(" 's", "'s").replace(" ,", ",")
    text = _BEFORE_A_CHOICE.sub(r"\1,", text)
    return f"{text[:1].upper()}{text[1:]}?"
