"""The category of a question that opens with a verb: "is the door open", "does the dog have a collar"."""

from collections.abc import Sequence

from cgvqg.text.labelling import topics
from cgvqg.text.lexicon import (
    ARTICLES,
    BE,
    DEMONSTRATIVES,
    DETERMINERS,
    DO,
    FUNCTION_WORDS,
    HAVE,
    NUMBERS,
    PLACING,
    POSSESSIVES,
    PREPOSITIONS,
    PRONOUNS,
    SOMEONE,
    at,
    is_gerund,
    is_participle,
    is_verb,
    phrase_end,
)
from cgvqg.text.nouns import GROUPS, looks_plural, mentions
from cgvqg.text.sensitive import UNSAFE_WORDS
from cgvqg.text.words import has_any, word_set

_SEEMS = word_set("look looks appear appears seem seems")
_SEEN = word_set("visible shown pictured present seen depicted nearby around here")
_INDEFINITE = SOMEONE - {"everyone", "everybody"} | word_set("a an any anything something some")
_BEFORE_NOUN = ARTICLES | POSSESSIVES
_DEFINITE = DETERMINERS | PRONOUNS | NUMBERS
_ADJECTIVES = (
    topics.PROPERTIES | topics.COLOR_WORDS | topics.FEELINGS | topics.JUDGEMENTS | topics.ACTIVE_STATES
)
_AMOUNTS = NUMBERS | word_set("multiple several many only alone more fewer less dozen")


def closed(tokens: Sequence[str]) -> str | None:
    verb, rest = tokens[0], tokens[1:]
    if not rest or not topics.UNSEEN_WORDS.isdisjoint(rest):
        return None
    if rest[0] == "there":
        return _existence(rest[1:])
    if verb in BE:
        return None if rest[-1] in UNSAFE_WORDS and "or" in rest else _statement(rest)
    if rest[0] in ("you", "we", "i") and at(rest, 1) in ("see", "spot", "find"):
        return _existence(rest[2:])
    if verb in HAVE:
        return _finished(rest)
    if verb in DO and verb != "did":
        return _habit(rest)
    return _possibility(verb, rest)


def _existence(thing: Sequence[str]) -> str | None:
    """For "is there" and "can you see", by the words that follow."""
    if at(thing, 0) in _AMOUNTS - {"many", "only"} or at(thing, 1) in NUMBERS or "than" in thing:
        return "counting"
    if "number" in thing[:3] and "of" in thing:
        return "counting"
    noun = thing[: phrase_end(thing, 0)]
    if noun and (noun[-1] in topics.COLOR_WORDS and noun[-1] != "orange"):
        return "color"
    if noun and noun[-1] in ("storm", "daylight", "wind", "rain"):
        return "scene_recognition"
    return None if "enough" in thing or at(thing, 0) == "been" else "object_presence"


def _statement(rest: Sequence[str]) -> str | None:
    """For "is" and "are", by the subject and what is said of it."""
    if at(rest, 1) == "than":
        return "counting"
    subject, said = _split(rest)
    if not said or subject[0] in ("you", "i"):
        return None
    bare = subject[0] not in _DEFINITE and len(subject) < 4
    if (bare or subject[0] in _INDEFINITE) and (said[0] in PLACING or said[0] in _SEEN or said[0] == "being"):
        return "object_presence"
    if subject[0] in SOMEONE and said[0] in topics.RESTING | {"riding"}:
        return "object_presence"  # "is anyone sitting on the bench"
    return _predicate(subject, said)


def _split(rest: Sequence[str]) -> tuple[Sequence[str], Sequence[str]]:
    """The subject, with any phrase that places it, and the predicate."""
    if rest[0] in PRONOUNS or (
        rest[0] in DEMONSTRATIVES and (at(rest, 1) in FUNCTION_WORDS or len(rest) == 2)
    ):
        return rest[:1], rest[1:]
    end = max(phrase_end(rest, 0), 1)
    has_subject = end > 2 or (end == 2 and rest[0] in DEMONSTRATIVES)
    runs_on = has_subject and at(rest, end) in PREPOSITIONS and not mentions(rest[end - 1 : end])
    if runs_on and _is_adjective(rest[end - 1]):
        return rest[: end - 1], rest[end - 1 :]  # "the dog | afraid of water"
    while (at(rest, end) in PLACING or at(rest, end) in ("of", "with", "and", "to")) and _is_in_subject(
        rest, end
    ):
        end = phrase_end(rest, end + 1)
    if (
        rest[0] in ("these", "those")
        and end == len(rest)
        and _is_adjective(at(rest, 1))
        and looks_plural(rest[-1])
    ):
        return rest[:1], rest[1:]  # "these | real flowers"
    if at(rest, end) == "or" and end > 2:
        end -= 1
    # A phrase that ran to the end has swallowed the predicate: "the dog | asleep".
    end = min(end, len(rest) - 1) or 1
    return rest[:end], rest[end:]


def _is_in_subject(rest: Sequence[str], preposition: int) -> bool:
    """Whether a predicate still follows this phrase, as in "the dog ON THE BED asleep"."""
    end = phrase_end(rest, preposition + 1)
    if end == len(rest):
        after_side = rest[-2] in ("left", "right", "background") and rest[-1] not in topics.POSITION_NOUNS
        says_more = end - preposition > 3 and (_is_adjective(rest[-1]) or after_side)
        return says_more or rest[preposition] in ("of", "and")
    if rest[end] in ("or", "and") or (rest[end] in PREPOSITIONS and rest[preposition] != "of"):
        return rest[-1] in topics.PROPERTIES or any(map(is_gerund, rest[end:]))
    return True


def _is_adjective(word: str) -> bool:
    return word in _ADJECTIVES or word == "ready" or is_participle(word)


def _predicate(subject: Sequence[str], said: Sequence[str]) -> str | None:
    """First the words that settle the category wherever they stand, then the predicate's form."""
    last = said[-1]
    action = next((w for i, w in enumerate(said) if is_gerund(w) and at(said, i - 1) not in _BEFORE_NOUN), "")
    if _is_feeling(subject, said):
        return "sentiment_understanding"
    if _is_weather(subject, said, action):
        return "scene_recognition"
    if _is_color(said):
        return "color"
    if "used" in said[:-1] or (said[0] == "for" and last != "sale") or last == "edible":
        return "utility_affordance"
    if action in ("wearing", "holding", "carrying"):
        return _choice(said) if "or" in said else "object_presence"
    if not topics.JUDGEMENTS.isdisjoint(said) or ("old" in said and not _is_object(subject)):
        return None
    if action:
        return _action(subject, action, said[said.index(action) + 1 :])
    if last in _AMOUNTS and last != "one":
        return "counting"
    if last in _SEEN:
        return "object_presence"
    if last in topics.ACTIVE_STATES or (said[0] in ("about", "ready") and not _is_object(subject)):
        return "activity_recognition"
    return _description(subject, said)


def _choice(said: Sequence[str]) -> str:
    """For "wearing long or short sleeves" and "holding a fork or a spoon"."""
    return "attribute" if said[said.index("or") - 1] in topics.PROPERTIES else "object_recognition"


def _description(subject: Sequence[str], said: Sequence[str]) -> str | None:
    """For a predicate with no verb: a property, a position or a kind."""
    first, last = said[0], said[-1]
    if first in ("higher", "lower", "closer") or (first == "off" and at(said, 1) == "the"):
        return "positional_reasoning"
    if (
        last == "focus"
        or first == "made"
        or (first in topics.PROPERTIES and (first != "on" or at(said, 1) in ("", "or")))
    ):
        return "attribute"
    place = next((i for i, word in enumerate(said) if word in PLACING or word == "to"), None)
    if place is not None and (place == 0 or said[place - 1] in topics.RESTING or said[place - 1] == "taken"):
        return _placement(subject, said[place:])
    if not UNSAFE_WORDS.isdisjoint(said) or (first in ARTICLES and subject[-1] in topics.ROLES):
        return None
    if first in ARTICLES:
        return _identity(said[: phrase_end(said, 0)])
    if has_any(said, "taken enough for to by with") and first not in topics.PROPERTIES:
        return "attribute" if first in ("covered", "filled", "topped") and "with" in said else None
    if (
        subject[-1] in DEMONSTRATIVES
        or subject[-1] in ("it", "they")
        or (looks_plural(last) and not is_participle(first))
    ):
        return _identity(said)
    if last in topics.POSITIONS:
        return "positional_reasoning"
    if first in PREPOSITIONS and last not in ("up", "down"):
        return None
    if len(said) == 1 and mentions(said):
        return "object_recognition"
    return None if subject[-1] in topics.ROLES and not _is_adjective(last) else "attribute"


def _is_color(said: Sequence[str]) -> bool:
    if not topics.COLOR_NOUNS.isdisjoint(said) or ("black" in said and "white" in said):
        return True
    return said[-1] in topics.COLOR_WORDS and at(said, len(said) - 2) != "an"


def _is_object(subject: Sequence[str]) -> bool:
    """Whether the subject is not a person or an animal."""
    named = {m.label for m in mentions(subject) if not m.modifier}
    alive = topics.ROLES | SOMEONE | word_set("he she they animal animals crowd")
    return alive.isdisjoint(subject) and named.isdisjoint(GROUPS["animal"])


def _is_feeling(subject: Sequence[str], said: Sequence[str]) -> bool:
    feelings = topics.FEELINGS.intersection(said)
    if not feelings:
        return "having" in said and "time" in said
    # A sofa is comfortable in another sense than a cat is.
    either_way = word_set("comfortable uncomfortable fun friendly content serious feel feeling")
    return not (feelings <= either_way and _is_object(subject))


def _is_weather(subject: Sequence[str], said: Sequence[str], action: str) -> bool:
    if has_any(subject, "sun weather") and said[0] not in PLACING and said[0] not in _SEEN:
        return True
    if "sky" in subject and said[-1] in topics.CONDITIONS | topics.WEATHER:
        return True
    if subject[-1] == "it" and not topics.CONDITIONS.isdisjoint(said[:2]):
        return True
    if "dressed" in said or action == "wearing" or "for" in said:
        return False
    return said[-1] in ("outside", "inside") or not topics.WEATHER.isdisjoint(said)


def _action(subject: Sequence[str], verb: str, rest: Sequence[str]) -> str | None:
    if verb in topics.RESTING and at(rest, 0) in PLACING and _is_object(subject):
        return "positional_reasoning"
    if verb in ("playing", "practicing") and not (topics.SPORTS | topics.SPORT_NOUNS).isdisjoint(rest[:2]):
        return "sport_recognition"
    if verb in ("facing", "pointing", "touching", "hanging", "leaning") and rest:
        return "positional_reasoning"
    if verb == "going" and at(rest, 0) == "to":
        return None
    if verb in ("working", "missing", "matching", "blooming", "glowing", "shining", "burning") and not rest:
        return "attribute"
    return "object_presence" if verb == "showing" and not rest else "activity_recognition"


def _placement(subject: Sequence[str], place: Sequence[str]) -> str | None:
    noun = place[max(phrase_end(place, 2 if at(place, 1) in ("of", "someone") else 1), 1) - 1]
    if noun in word_set("focus condition shape use bloom order style"):
        return "attribute"
    if noun == "phone" and place[0] == "on" and not _is_object(subject):
        return "activity_recognition"
    whole = subject[-1] in topics.PICTURES or subject[-1] in ("this", "it")
    if place[0] in ("in", "at", "inside") and (noun in topics.PLACES or noun in topics.OCCASIONS):
        return "scene_recognition"
    if whole:
        return "scene_recognition" if place[1:2] and place[1] in DETERMINERS else None
    return None if noun in ("sale", "vacation", "team", "trouble") else "positional_reasoning"


def _identity(said: Sequence[str]) -> str | None:
    """For "is this a ...", by the noun and the words that describe it."""
    noun, describing = said[-1], said[:-1]
    if (
        noun in topics.PLACES
        or noun in topics.OCCASIONS
        or noun in word_set("spot street road court field slope")
    ):
        return "scene_recognition" if topics.PROPERTIES.isdisjoint(describing) else "attribute"
    if noun in topics.SPORT_NOUNS or (noun in topics.SPORTS and noun != "frisbee"):
        return "sport_recognition"
    if noun == "match" and not topics.SPORTS.isdisjoint(describing):
        return "sport_recognition"
    if noun in topics.ROLES or noun in topics.UNSEEN_NOUNS:
        return None
    if not topics.COLOR_WORDS.isdisjoint(describing):
        return "color"
    described = noun in topics.PROPERTY_NOUNS or is_participle(noun) or not topics.PROPERTIES.isdisjoint(said)
    # A hot dog is not hot, nor a stuffed animal stuffed, in the sense that is asked here.
    kind = " ".join(said[-2:]) in ("hot dog", "hot dogs", "stuffed animal", "stuffed animals")
    return "attribute" if described and not kind else "object_recognition"


def _habit(rest: Sequence[str]) -> str | None:
    """For "do" and "does", by the main verb."""
    verb = next((i for i in range(1, len(rest)) if _is_main_verb(rest, i)), None)
    if verb is None or rest[0] in ("you", "i") or not topics.GENERALLY.isdisjoint(rest):
        return None
    subject, word, after = rest[:verb], rest[verb], list(rest[verb + 1 :])
    if word in _SEEMS:
        while at(after, 0) in ("like", "to", "be", "as", "if", "though"):
            del after[0]
        if at(after, 0) == "have":
            return _possession(after[1:])
        if at(after, 0) in PRONOUNS and at(after, 1) in BE:
            return _statement([after[0], *after[2:]])
        return _predicate(subject, after) if after else None
    if word in ("have", "has", "contain", "wear", "include", "show", "hold", "carry"):
        return _possession(after)
    if word == "match":
        return "attribute"
    if word in ("enjoy", "feel") and not _is_object(subject):
        return "sentiment_understanding"
    return "sport_recognition" if word == "play" and not topics.SPORTS.isdisjoint(after) else None


def _is_main_verb(rest: Sequence[str], i: int) -> bool:
    after_subject = rest[i - 1] not in DETERMINERS or rest[i - 1] in DEMONSTRATIVES
    return after_subject and (is_verb(rest[i]) or rest[i] in ("has", "include"))


def _possession(thing: Sequence[str]) -> str | None:
    if not topics.COLOR_NOUNS.isdisjoint(thing):
        return "color"
    if not topics.FEELINGS.isdisjoint(thing) or not topics.FEELING_NOUNS.isdisjoint(thing):
        return "sentiment_understanding"
    if at(thing, 0) in ("long", "short", "curly", "same") or has_any(thing[-1:], "open closed out up"):
        return "attribute"
    if not topics.JUDGEMENTS.isdisjoint(thing) or "calories" in thing or at(thing, 0) == "to":
        return None
    return _existence(thing)


def _finished(rest: Sequence[str]) -> str | None:
    """For "has" and "have"."""
    if has_any(rest, "rained raining snowed snowing sun"):
        return "scene_recognition"
    changed = "been" in rest and (_is_object(rest) or is_participle(rest[-1]))
    return "attribute" if changed or has_any(rest, "made cut sliced") else None


def _possibility(verb: str, rest: Sequence[str]) -> str | None:
    """For "can", "could", "would" and the like."""
    if has_any(rest, "use used"):
        return "utility_affordance"
    if verb not in ("can", "could", "might") or "tell" in rest:
        return None
    if "be" in rest[1:-1]:
        be = rest.index("be")
        return _predicate(rest[:be] or ["this"], rest[be + 1 :])
    affords = rest[0] in ("you", "i", "we", "one", "people", "someone") and at(rest, 1) in word_set(
        "sit eat drink ride sleep cook wear cut drive wash carry put"
    )
    return "utility_affordance" if affords else None
