"""Whether a question's verb agrees with its subject."""

from collections.abc import Sequence

from cgvqg.text.lexicon import (
    ARTICLES,
    AUXILIARIES,
    COLORS,
    DETERMINERS,
    FUNCTION_WORDS,
    NUMBERS,
    POSSESSIVES,
    PREPOSITIONS,
    PRONOUNS,
    SOMEONE,
    WH,
    at,
    is_verb,
    phrase_end,
)
from cgvqg.text.nouns import NUMBERLESS, looks_plural
from cgvqg.text.words import word_set

_PLURAL_OF = {"is": "are", "was": "were", "does": "do", "has": "have"}
_SINGULAR_OF = {many: one for one, many in _PLURAL_OF.items()}
_EITHER_NUMBER = NUMBERLESS - {"people", "skis", "scissors", "luggage", "broccoli"} | word_set(
    """species lot few couple number variety bunch dozen group pair majority rest most half police staff team
    crowd same buffalo elk bison shrimp sushi fruit all any some both either none more and or"""
)
_SHARED_BY_MANY = word_set("color shape size brand material breed kind type food style pattern")
_STATES = COLORS | word_set("open on off clean dirty empty full happy real ripe wet dry long asleep")


def make_agree(tokens: Sequence[str]) -> list[str] | None:
    """The tokens with the verb in its subject's number, or None if the slip could be in either."""
    result = list(tokens)
    for i in range(1, len(result)):
        if result[i - 1] == "they" and result[i] in _PLURAL_OF:
            result[i] = _PLURAL_OF[result[i]]
    verb = next((i for i, word in enumerate(result) if word in AUXILIARIES), None)
    if verb is None or (result[0] not in WH and verb > 0):
        return result
    word = result[verb]
    if _asks_of_other_number(result, verb):
        return None
    if word in ("has", "have") and verb > 0:  # what follows is the object: "which dog has the toys"
        return result
    if word in _PLURAL_OF and _is_plural(result, verb):
        result[verb] = _PLURAL_OF[word]
    elif word in _SINGULAR_OF and _is_singular(result, verb):
        if at(result, verb + 1) != "there" and at(result, verb + 1) not in SOMEONE:
            return None
        result[verb] = _SINGULAR_OF[word]
    # "Does it has", but not "does it look like it has".
    if word in ("do", "does", "did") and "has" in result[verb:]:
        has = result.index("has", verb)
        subject = result[verb + 1 : has]
        if len(subject) == 1 or (phrase_end(subject, 0) == len(subject) and not any(map(is_verb, subject))):
            result[has] = "have"
    return result


def _is_plural(tokens: Sequence[str], verb: int) -> bool:
    """Whether the subject of the verb is plural for sure."""
    start = verb + 1
    first = at(tokens, start)
    if first in ("these", "those", "they", "we", "you", "people"):
        return "'s" not in tokens[start:] or _ends_in_plural(tokens, verb, start)
    if first == "there":
        if tokens[:2] == ["how", "many"]:
            return True
        return at(tokens, start + 1) not in ("a", "an", "one") and _ends_in_plural(tokens, verb, start + 1)
    if (
        first == "the"
        or first in POSSESSIVES
        or (first in ("this", "that") and at(tokens, start + 2) == "'s")
    ):
        return _ends_in_plural(tokens, verb, start)
    # The subject came first: "how many planes is pictured", "what animals is in the field".
    follows = first in PREPOSITIONS or first in ("shown", "pictured", "visible", "here")
    return follows and verb > 1 and looks_plural(tokens[verb - 1]) and _is_one_phrase(tokens, verb)


def _is_one_phrase(tokens: Sequence[str], verb: int) -> bool:
    """Whether all before the verb is one phrase like "what kind of red flowers"."""
    start = 3 if at(tokens, 1) in ("kind", "type", "sort") else 1
    return FUNCTION_WORDS.isdisjoint(tokens[start:verb])


def _ends_in_plural(tokens: Sequence[str], verb: int, start: int) -> bool:
    end = phrase_end(tokens, start)
    if tokens[verb] == "does":
        end = next((i for i in range(start + 2, min(end + 1, len(tokens))) if is_verb(tokens[i])), start)
    elif verb == 0 and tokens[1] != "there":
        # The phrase may have run on into what is said of it: "is the pattern stripes".
        if tokens[end - 1] in _STATES:
            end -= 1
        elif end == len(tokens) or (end - start > 2 and tokens[end - 2] != "'s"):
            return False
    return end > start and looks_plural(tokens[end - 1]) and tokens[end - 1] not in ("sports", "lots")


def _is_singular(tokens: Sequence[str], verb: int) -> bool:
    """Whether the subject of the verb is singular for sure."""
    first, second = at(tokens, verb + 1), at(tokens, verb + 2)
    if first == "it" or first in SOMEONE or (first in ("this", "that") and "'s" not in tokens):
        return True
    start = verb + 2 if first == "there" and second in ("a", "an") else verb + 1
    if at(tokens, start) not in ARTICLES and first not in ("this", "that"):
        return False
    end = phrase_end(tokens, start)
    subject = tokens[start : end + 1]
    if len(subject) < 2 or not NUMBERS.isdisjoint(subject) or not _EITHER_NUMBER.isdisjoint(subject):
        return False
    if first != "there" and "and" in tokens[end:]:
        return False
    # A plural before the verb may be the subject, and one further on may be the phrase's real end.
    if end == len(tokens) and any(map(looks_plural, tokens[:verb])):
        return False
    further = 0 if at(tokens, end) in FUNCTION_WORDS or tokens[end - 1] == "person" else 3
    return end > start + 1 and not any(map(looks_plural, tokens[start : end + further]))


def _asks_of_other_number(tokens: Sequence[str], verb: int) -> bool:
    """Finds "what animals is this", "what kind of bird are those" and "how many zebra are there"."""
    if verb < 2 or not _is_one_phrase(tokens, verb):
        return False
    noun, rest = tokens[verb - 1], tokens[verb + 1 :]
    if tokens[1] == "many":
        counted = tokens[2:verb]
        return bool(counted) and not any(
            looks_plural(w) or w in _EITHER_NUMBER or w in _STATES for w in counted
        )
    if len(rest) != 1 or rest[0] not in DETERMINERS | PRONOUNS or noun in _EITHER_NUMBER:
        return False
    if rest[0] in ("this", "that", "it"):
        return looks_plural(noun)
    return rest[0] in ("these", "those") and not looks_plural(noun) and noun not in _SHARED_BY_MANY
