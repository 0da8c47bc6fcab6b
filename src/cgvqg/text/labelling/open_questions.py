"""The category of a question that opens with what, which, how or where."""

from collections.abc import Sequence

from cgvqg.text.labelling import topics
from cgvqg.text.lexicon import (
    AUXILIARIES,
    BE,
    COLORS,
    DETERMINERS,
    DO,
    FUNCTION_WORDS,
    MODALS,
    PLACING,
    at,
    is_gerund,
    is_participle,
    is_verb_in_s,
    phrase_end,
)
from cgvqg.text.nouns import looks_plural, with_plurals
from cgvqg.text.words import has_any, word_set

_KINDS = with_plurals("kind type sort variety form")
_BEFORE_A_PLACE = BE | topics.RESTING | word_set("can do you see be seen visible")
_ANYBODY = word_set("i we you one people someone")
_MEASURES = with_plurals("calorie year month week day hour minute mile pound gallon ounce inch time degree")
# The name of one of these is its kind. The name of a shop or a dog has to be read or known.
_NAMED_BY_KIND = with_plurals(
    """animal bird fruit vegetable food dish flower plant tree object item thing appliance utensil tool device
    furniture vehicle sport game room pattern shape color trick activity dessert instrument structure"""
)
_SERVES = word_set(
    """useful needed protect protects protecting keep keeps keeping prevent prevents help helps allow allows
    provide provides providing gives shields enables"""
)
_CATEGORY_OF_NOUN = {
    **dict.fromkeys(topics.UNSEEN_NOUNS, None),
    **dict.fromkeys(topics.PROPERTY_NOUNS, "attribute"),
    **dict.fromkeys(topics.POSITION_NOUNS, "positional_reasoning"),
    **dict.fromkeys(topics.ACTIVITY_NOUNS, "activity_recognition"),
    **dict.fromkeys(topics.FEELING_NOUNS, "sentiment_understanding"),
    **dict.fromkeys(topics.PURPOSE_NOUNS, "utility_affordance"),
    **dict.fromkeys(topics.SPORT_NOUNS, "sport_recognition"),
    **dict.fromkeys(topics.COLOR_NOUNS, "color"),
    **dict.fromkeys(
        with_plurals(
            """room place location setting environment habitat scene landscape terrain area venue
            establishment weather season climate month store shop restaurant business facility park event
            occasion"""
        ),
        "scene_recognition",
    ),
    **dict.fromkeys(("city", "town", "state", "school"), None),
}


def how(tokens: Sequence[str]) -> str | None:
    second = at(tokens, 1)
    if second == "many":
        seen = MODALS.isdisjoint(tokens) or has_any(tokens, "see seen count counted spot find")
        general = at(tokens, 2) in _MEASURES or not topics.GENERALLY.isdisjoint(tokens)
        return "counting" if seen and not general else None
    if has_any(tokens, "weather sky"):
        return "scene_recognition"
    if not (topics.FEELINGS.isdisjoint(tokens) and topics.FEELING_NOUNS.isdisjoint(tokens)):
        return "sentiment_understanding"
    if second in BE:
        if "used" in tokens:
            return "utility_affordance"
        return "attribute" if has_any(tokens[-1:], "cut sliced shaped arranged styled decorated") else None
    if at(tokens, 2) not in BE:
        return "counting" if second == "much" and tokens[-1] in ("left", "there", "eaten", "shown") else None
    if second in ("close", "far", "near"):
        return "positional_reasoning"
    return "attribute" if second in topics.PROPERTIES and second not in ("old", "hot", "cold") else None


def where(tokens: Sequence[str], answer: Sequence[str]) -> str | None:
    verb, subject = at(tokens, 1), at(tokens, 2)
    if verb not in AUXILIARIES or (subject == "you" and at(tokens, 3) == "see" and verb != "would"):
        return "positional_reasoning"
    if verb not in BE:  # "where can I sit"
        serves = subject in _ANYBODY and not has_any(tokens, "find buy see get this these")
        return "utility_affordance" if serves else None
    if not topics.GENERALLY.isdisjoint(tokens) or has_any(
        tokens, "from going headed heading made found sold based"
    ):
        return None
    noun = tokens[max(phrase_end(tokens, 2), min(3, len(tokens))) - 1]
    if (
        noun in topics.PICTURES
        or noun in word_set("this that it they place room location")
        or "taken" in tokens
    ):
        return "scene_recognition"
    someone = tokens[-1] in topics.ROLES or tokens[-1] in ("he", "she")
    return "scene_recognition" if someone and not topics.PLACES.isdisjoint(answer) else "positional_reasoning"


def what(tokens: Sequence[str]) -> str | None:
    """Also for "which"."""
    asks_when = has_any(tokens[:4], "time part") and has_any(tokens[:7], "day year") and "of" in tokens
    if asks_when or "weather" in tokens[:5] or tokens[-3:] == ["sky", "look", "like"]:
        return "scene_recognition"
    asked, end = _asked_for(tokens)
    head = _head(tokens, asked)
    if head == "number" and at(tokens, end) == "of" and (end == 2 or looks_plural(_noun_at(tokens, end + 1))):
        return "counting"
    unseen = topics.UNSEEN_WORDS.intersection(tokens)
    if not topics.COLOR_NOUNS.isdisjoint(asked):
        return "color" if unseen <= {"written", "writing"} else None
    if unseen and not (head in topics.SPORT_NOUNS and unseen == {"represented"}):
        return None
    if _asks_for_material(tokens):
        return "attribute"
    if head == "name" and at(tokens, end) == "of" and _noun_at(tokens, end + 1) in _NAMED_BY_KIND:
        return _CATEGORY_OF_NOUN.get(_noun_at(tokens, end + 1), "object_recognition")
    if head in _CATEGORY_OF_NOUN and not _is_a_thing(tokens, asked):
        return _CATEGORY_OF_NOUN[head]
    if _asks_for_purpose(tokens):
        return "utility_affordance"
    if not topics.GENERALLY.isdisjoint(tokens) or _is_conjecture(tokens):
        return None
    return _by_predicate(tokens, end if tokens[1] not in AUXILIARIES else 1)


def _noun_at(tokens: Sequence[str], start: int) -> str:
    """The last word of the noun phrase that begins there."""
    return tokens[phrase_end(tokens, start) - 1]


def _head(tokens: Sequence[str], asked: Sequence[str]) -> str:
    if tokens[1] == "of":  # "which of the player's hands"
        return _noun_at(tokens, 2)
    if tokens[1] in ("shape", "size", "pattern", "style", "brand", "number"):  # "what size bed"
        return tokens[1]
    return at(asked, len(asked) - 1)


def _asked_for(tokens: Sequence[str]) -> tuple[Sequence[str], int]:
    """The nouns that name what is wanted, and where they end: "what kind of ROOM", "what is the SHAPE of"."""
    start = 1
    if at(tokens, 1) in BE:
        if at(tokens, 2) not in DETERMINERS:
            return [], 1
        start = 2
    while True:
        end = phrase_end(tokens, start)
        if start == end and at(tokens, start) not in FUNCTION_WORDS:  # "what sporting event"
            end = phrase_end(tokens, start + 1)
        if end == start or tokens[end - 1] not in _KINDS or at(tokens, end) != "of":
            break
        start = end + 1
    if at(tokens, 1) not in BE:
        end = next((i for i in range(start + (start > 1), end) if _ends_the_opening(tokens, i)), end)
    elif at(tokens, end) not in ("of", "being", "showing") and any(
        map(is_gerund, (at(tokens, end), tokens[-1]))
    ):
        return [], 1  # in "what is the team doing" the noun is only the subject
    return tokens[start:end], end


def _ends_the_opening(tokens: Sequence[str], i: int) -> bool:
    """Whether the word is the verb, as in "what sits on" and "what animal lives here"."""
    return is_verb_in_s(tokens[i]) and (i > 1 or at(tokens, 2) not in AUXILIARIES)


def _is_a_thing(tokens: Sequence[str], asked: Sequence[str]) -> bool:
    """Whether a noun that usually settles the category names a plain thing here: "what is the red area"."""
    if has_any(asked[-1:], "metal wood material area store shop room") and tokens[-1] == "for":
        return True
    if has_any(asked[-1:], "direction position") or topics.POSITION_NOUNS.isdisjoint(asked[-1:]):
        return tokens[1] in BE and has_any(asked[-1:], "area areas metal wood")
    return tokens[1] in BE or tokens[1] in _KINDS


def _asks_for_material(tokens: Sequence[str]) -> bool:
    for verb in ("made", "constructed", "built", "composed"):
        if verb in tokens:
            rest = tokens[tokens.index(verb) + 1 :]
            return at(rest, 0) in ("of", "from", "out", "with") and (len(rest) <= 2 or rest[1] in PLACING)
    return False


def _asks_for_purpose(tokens: Sequence[str]) -> bool:
    verb = next((i for i, word in enumerate(tokens) if word in AUXILIARIES), 0)
    if "used" in tokens:
        after = at(tokens, tokens.index("used") + 1)
        return after in ("for", "to", "as") or ("being" not in tokens and tokens[1] in BE)
    if "use" in tokens:  # but "what fuel does this van use" takes outside knowledge
        return tokens[-1] != "use" or tokens[verb] not in DO or at(tokens, verb + 1) in _ANYBODY
    if not _SERVES.isdisjoint(tokens):
        return True
    if tokens[-1] == "for":
        return not is_gerund(tokens[-2]) and tokens[-2] not in ("play", "stand", "ready", "dressed", "out")
    if tokens[-1] == "do" and tokens[verb] == "does":
        return topics.ROLES.isdisjoint(tokens) and not has_any(tokens, "he she to")
    if at(tokens, verb + 1) in _ANYBODY and tokens[verb] not in BE:
        return not has_any(tokens, "see call think find identify consider get expect like have")
    return tokens[verb] in ("can", "could") and not has_any(tokens, "seen see found called this these that")


def _is_conjecture(tokens: Sequence[str]) -> bool:
    if has_any(tokens, "would will should might if about"):
        return "call" not in tokens and tokens[-1] != "be" and not ("about" in tokens and "to" in tokens)
    if has_any(tokens, "best older younger oldest youngest healthiest able difference"):
        return True
    # "What do these animals eat?" asks about all such animals.
    return has_any(tokens[-1:], "eat live produce need from use") and not DO.isdisjoint(tokens)


def _by_predicate(tokens: Sequence[str], start: int) -> str | None:
    """The category by what follows the opening, which is "what" alone if `start` is 1."""
    rest, last, bare = tokens[start:], tokens[-1], start == 1
    if "doing" in rest or last == "do" or "happening" in rest or tokens[-2:] == ["going", "on"]:
        return "activity_recognition"
    if (not topics.FEELINGS.isdisjoint(rest[-1:]) and not bare) or last in ("feeling", "feel"):
        return "sentiment_understanding"
    if bare and ("playing" in rest or "played" in rest) and "with" not in rest:
        return "sport_recognition"
    if last in ("read", "indicate", "tell", "celebrating", "celebrated", "thinking") or "tell" in rest:
        return None
    if tokens[0] == "which" and rest and not bare:
        if last in topics.PROPERTIES and at(rest, 0) not in DO and last not in ("on", "off"):
            return "attribute"
        if last in COLORS:
            return "color"
        if not topics.POSITIONS.isdisjoint(rest[1:]) and not any(map(is_gerund, rest)):
            return "positional_reasoning"
    if bare and _asks_what_is_placed(rest):
        return "positional_reasoning"
    return "object_recognition"


def _asks_what_is_placed(rest: Sequence[str]) -> bool:
    """Whether the words after "what" are like "is on the table" or "is the cat lying under"."""
    ending = " ".join(rest[-2:])
    if rest[-1] in PLACING or ending in ("next to", "front of", "top of", "inside of", "attached to"):
        if rest[0] in DO:  # "what does the person have on"
            return "have" not in rest
        verbs = {word for word in rest[-3:] if is_gerund(word) or is_participle(word)}
        return verbs <= topics.RESTING and rest[-1] != "at"
    place = next((i for i, word in enumerate(rest) if word not in _BEFORE_A_PLACE), 0)
    if rest[place] == "to":
        return not topics.POSITIONS.isdisjoint(rest)
    return rest[place] in PLACING and rest[-1] not in ("focus", "called")
