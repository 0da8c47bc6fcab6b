"""Rewording that takes gender and age out of a question: "the little girl" becomes "the person"."""

from collections.abc import Sequence

from cgvqg.text.lexicon import (
    AUXILIARIES,
    BE,
    DEMONSTRATIVES,
    FUNCTION_WORDS,
    NUMBERS,
    PEOPLE,
    SOMEONE,
    at,
)
from cgvqg.text.nouns import GROUPS, looks_plural, mentions
from cgvqg.text.sensitive import GENDERED_NOUNS, GENDERED_PRONOUNS
from cgvqg.text.words import word_set

# Left out before a person or an animal: "the female skier", "the baby elephant".
_AGE_OR_SEX = word_set("baby adult male female lady mother mama")
# Left out before a person.
_LOOKS = word_set(
    "young younger old older elderly little small big tall teenage blond blonde bald bearded asian"
)
_TRIGGERS = GENDERED_NOUNS | GENDERED_PRONOUNS | _AGE_OR_SEX | _LOOKS
_POINTING = DEMONSTRATIVES | NUMBERS | word_set("the which each both many all")
_SUBJECTS = PEOPLE | word_set("this that it")
_CHILDRENS_THINGS = word_set(
    "room bedroom toy toys bottle carriage stroller seat food meal shower scout scouts"
)


def neutralize(tokens: Sequence[str]) -> list[str] | None:
    """The question about "the person" or "people", or None if gender or age was its point."""
    if _TRIGGERS.isdisjoint(tokens):
        return list(tokens)
    result: list[str] = []
    for i, word in enumerate(tokens):
        words = _reword(word, result, tokens[i + 1 :]) if word in _TRIGGERS else [word]
        if words is None:
            return None
        result += words
    if result == list(tokens):
        return result
    # "Is the man taller than the boy?" has lost what told the two apart.
    named = [tuple(result[m.start : m.end]) for m in mentions(result)]
    if len(set(named)) < len(named) or (("person",) in named and ("people",) in named):
        return None
    return result


def _reword(word: str, before: list[str], after: Sequence[str]) -> list[str] | None:
    if word in GENDERED_PRONOUNS:
        return _pronoun(word, before, at(after, 0))
    if word in _LOOKS:
        noun = next((w for w in after if w not in _LOOKS), "")
        describes_person = noun in PEOPLE or noun in GENDERED_NOUNS or noun in _AGE_OR_SEX
        return _leave_out(before) if describes_person else [word]
    if word in _AGE_OR_SEX and _opens_with_a_creature(after):
        return _leave_out(before)
    if word not in GENDERED_NOUNS:
        return [word]
    if not _points_at_someone(before) or at(after, 0) in _CHILDRENS_THINGS:
        return None
    return ["people" if looks_plural(word) else "person"]


def _leave_out(before: Sequence[str]) -> list[str] | None:
    """No words; or None where, as in "is this a female skier", the word was what is asked."""
    asked = (
        len(before) in (3, 4) and before[0] in BE and before[-2] in _SUBJECTS and before[-1] in ("a", "an")
    )
    return None if asked else []


def _opens_with_a_creature(tokens: Sequence[str]) -> bool:
    if at(tokens, 0) in ("animal", "animals"):
        return True
    skip = at(tokens, 0) in ("tennis", "baseball", "soccer")
    return any(m.label == "person" or m.label in GROUPS["animal"] for m in mentions(tokens[skip : skip + 1]))


def _points_at_someone(before: Sequence[str]) -> bool:
    """Whether the noun refers ("the man", "is there a man") and does not classify ("is this a man")."""
    for i in range(len(before) - 1, -1, -1):
        if before[i] in ("a", "an", "any"):
            return at(before, i - 1) in ("there", "see") or (i == 1 and before[0] in BE)
        if before[i] in _POINTING or before[i] == "there":
            # In "are the skiers women" the determiner belongs to another noun.
            return not any(word in PEOPLE or looks_plural(word) for word in before[i + 1 :])
        if before[i] in FUNCTION_WORDS:
            break
    return False


def _pronoun(word: str, before: list[str], following: str) -> list[str] | None:
    if word == "hers":
        return None
    labels = {m.label for m in mentions(before) if not m.modifier}
    person = "person" in labels or not SOMEONE.isdisjoint(before)
    animal = not person and ("animal" in before or not labels.isdisjoint(GROUPS["animal"]))
    if word in ("himself", "herself"):
        return ["itself" if animal else "themselves"]
    owned = following and following not in FUNCTION_WORDS
    if word == "his" or (word == "her" and owned):
        return ["their"] if person else ["its"] if animal else ["the", "person", "'s"]
    if not person:
        return ["it"] if animal else ["the", "person"]
    if word in ("him", "her"):
        return ["them"]
    # "They" needs another form of the verb, which the repair of agreement knows only for these.
    return ["they"] if following in AUXILIARIES or before[-1] in BE else None
