"""Sure repairs of a question's slips, and the test of whether it is a whole question."""

from collections.abc import Sequence

from cgvqg.text.agreement import make_agree
from cgvqg.text.lexicon import (
    ARTICLES,
    AUXILIARIES,
    BE,
    BODY_PARTS,
    CLOTHES,
    DETERMINERS,
    DO,
    FUNCTION_WORDS,
    NUMBERS,
    PEOPLE,
    PLACING,
    POSSESSIVES,
    PREPOSITIONS,
    WH,
    at,
    is_gerund,
    is_participle,
    is_verb,
    is_verb_in_s,
    phrase_end,
)
from cgvqg.text.nouns import GROUPS, NUMBERLESS, article, looks_plural, mentions
from cgvqg.text.words import word_set

_OWNED = BODY_PARTS | CLOTHES | word_set("name top expression shadow reflection bat racket board")
_OWNERS = frozenset(f"{noun}s" for noun in PEOPLE | GROUPS["animal"] | {"animal"}) | word_set(
    "mans womans boys girls guys kids childs ladys babys"
)
_ONE_OWNER = word_set("man woman person boy girl lady guy child kid")
_BEFORE_AN_ARTICLE = word_set("there is on behind under near above")
_DEPENDENT = ARTICLES | POSSESSIVES | _BEFORE_AN_ARTICLE | word_set("and or but of")
_NOT_AFTER_ARTICLE = (AUXILIARIES | DETERMINERS | WH | word_set("of to and or with for at from")) - {
    "can",
    "may",
}
_LETTERED = word_set(
    "letter vitamin figure panel point label option group series column row section line type"
)
_OPENS_A_CLAUSE = PREPOSITIONS | word_set(
    "if based according given judging looking besides considering using"
)


def restore_apostrophes(tokens: Sequence[str]) -> list[str]:
    """Mends "the mans shirt" and "it's tail"."""
    if _OWNED.isdisjoint(tokens):
        return list(tokens)
    result: list[str] = []
    for i, word in enumerate(tokens):
        side = at(tokens, i + 1) in ("left", "right")
        owns = at(tokens, i + 1 + side) in _OWNED and at(tokens, i + 2 + side) not in ("of", *DETERMINERS)
        if owns and word == "is" and at(tokens, i - 1) == "it":
            result[-1] = "its"
        elif owns and word in _OWNERS:
            several = at(tokens, i - 1) in ("these", "those", "both") or at(tokens, i - 1) in NUMBERS
            result += [word if several else word[:-1], "'s"]
        elif owns and word in _ONE_OWNER and at(tokens, i - 1) in ("the", "this"):
            result += [word, "'s"]
        elif owns and word in ("ladies", "babies"):
            result += [word[:-3] + "y", "'s"]
        else:
            result.append(word)
    return result


def repair(tokens: Sequence[str]) -> list[str] | None:
    """The question with its sure slips mended, or None if it is not a whole, grammatical question."""
    result: list[str] = []
    for i, word in enumerate(tokens):
        if word == at(tokens, i - 1) and not word.isdigit() and not _is_particle(tokens, i):
            if word not in FUNCTION_WORDS:
                return None
        elif word in ("a", "an") and at(tokens, i + 1) not in FUNCTION_WORDS and not _is_a_letter(tokens, i):
            result.append(article(at(tokens, i + 1)))
        else:
            result.append(word)
    if len(result) < 2:
        return None
    if AUXILIARIES.isdisjoint(result):
        result = _supply_verb(result)
    elif result[0] == "what" and result[1] in ("we", "you", "i"):
        return None
    return make_agree(result) if _is_question(result) and _is_whole(result) else None


def _is_particle(tokens: Sequence[str], i: int) -> bool:
    """Whether a doubled word is right, as in "what is the cat sitting on on the porch"."""
    return tokens[i] in ("on", "in") and i + 1 < len(tokens)


def _is_a_letter(tokens: Sequence[str], i: int) -> bool:
    """Whether "a" is a name here, as in "which is higher, point a or point b"."""
    after = at(tokens, i + 1)
    return tokens[i] == "a" and (
        after in ("or", "and") or (at(tokens, i - 1) in _LETTERED and i > 1 and not mentions([after]))
    )


def _supply_verb(tokens: list[str]) -> list[str]:
    """Completes "how many dogs", "how many dogs on the bed" and "what we use to cut"."""
    if tokens[0] == "what" and tokens[1] in ("we", "you", "i") and is_verb(at(tokens, 2)):
        return ["what", "do", *tokens[1:]]
    if tokens[:2] != ["how", "many"] or len(tokens) == 2:
        return tokens
    end = phrase_end(tokens, 3)
    while at(tokens, end) == "of":
        end = phrase_end(tokens, end + 1)
    counted, rest = tokens[2:end], tokens[end:]
    plurals = [looks_plural(word) or word in NUMBERLESS for word in counted]
    if not any(plurals) or not (plurals[-1] or at(counted, len(counted) - 2) == "of"):
        return tokens
    if any(is_verb(word) for word in counted[1:]):
        return tokens
    if rest in ([], ["there"]):
        return [*tokens[:end], "are", "there"]
    placed = (
        rest[0] in PLACING and at(rest, 1) in DETERMINERS and (len(rest) == 3 or bool(mentions(rest[-1:])))
    )
    if placed or rest[0] in ("here", "shown", "pictured", "visible", "seen") or is_gerund(rest[0]):
        return tokens if any(map(is_verb, rest)) else [*tokens[:end], "are", *rest]
    return tokens


def _is_question(tokens: Sequence[str]) -> bool:
    """Whether it asks, with a verb."""
    if tokens[0] in AUXILIARIES:
        return len(tokens) > 3 or (len(tokens) == 3 and tokens[1] not in ARTICLES)
    if not AUXILIARIES.isdisjoint(tokens):
        if tokens[0] in ("name", "describe", "tell", "list", "identify"):
            return False
        return not WH.isdisjoint(tokens) or tokens[0] in _OPENS_A_CLAUSE
    if tokens[0] not in ("what", "which", "who", "whose", "how") and tokens[-1] not in WH:
        return False
    return any(_is_main_verb(tokens, i) for i in range(1, len(tokens)))


def _is_main_verb(tokens: Sequence[str], i: int) -> bool:
    word, before, after = tokens[i], tokens[i - 1], at(tokens, i + 1)
    if word in FUNCTION_WORDS or before in DETERMINERS or before in ("of", "to", "many"):
        return False
    if is_verb_in_s(word):
        return True
    if looks_plural(word) or is_participle(word):
        # At the very end it is more likely a noun: "what color flowers".
        return bool(after) or word == "happened"
    # A plain verb after its plural subject: "how many bars exceed 50".
    if is_gerund(word) or word == "here":
        return False
    return (looks_plural(before) and (bool(after) or is_verb(word))) or (
        is_verb(word) and tokens[1] == "many"
    )


def _is_whole(tokens: Sequence[str]) -> bool:
    """Whether no word is missing, left over or out of place, as far as its neighbors show."""
    if any(_is_stranded(tokens, i) for i, word in enumerate(tokens) if word in _DEPENDENT):
        return False
    verb = next((i for i, word in enumerate(tokens) if word in AUXILIARIES), None)
    if verb is None or (verb > 0 and tokens[0] not in WH):
        return True
    end = phrase_end(tokens, verb + 1)
    if tokens[verb] in BE:  # not "how many planes is", nor "what color is the car is in front"
        return verb < len(tokens) - 1 and at(tokens, end) not in BE
    # Not "what does the person doing".
    return not (
        tokens[verb] in DO and tokens[end - 1] in PEOPLE and end == len(tokens) - 1 and is_gerund(tokens[end])
    )


def _is_stranded(tokens: Sequence[str], i: int) -> bool:
    """Whether a word that needs another after it lacks one."""
    before, word, after = at(tokens, i - 1), tokens[i], at(tokens, i + 1)
    ends_phrase = at(tokens, i + 2) == "" or at(tokens, i + 2) in PLACING
    if word in ("and", "or", "but"):
        return not after or after == before
    if word == "of":
        return after in ("on", "of") and before != "made"
    if word in _BEFORE_AN_ARTICLE:  # "is there dog", "what is on table"
        return ends_phrase and any(
            m.plural is False and m.label not in GROUPS["food"] for m in mentions([after])
        )
    if _is_a_letter(tokens, i):
        return False
    if after in ("on", "in") and at(tokens, i + 2) in DETERMINERS:
        return True
    return (
        not after
        or after in _NOT_AFTER_ARTICLE
        or (word in ("a", "an") and ends_phrase and looks_plural(after))
    )
