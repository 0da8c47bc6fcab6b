"""English word classes, and as much parsing as the rules for cleaning and categorizing need."""

from collections.abc import Sequence

from cgvqg.text.nouns import pluralize, with_plurals
from cgvqg.text.words import word_set

WH = word_set("what which who whom whose where when why how")
BE = word_set("is are was were am isn't aren't wasn't weren't")
DO = word_set("do does did don't doesn't didn't")
HAVE = word_set("has have had hasn't haven't")
MODALS = word_set("can could will would should might may must shall can't couldn't won't wouldn't shouldn't")
AUXILIARIES = BE | DO | HAVE | MODALS
ARTICLES = word_set("a an the")
DEMONSTRATIVES = word_set("this that these those")
POSSESSIVES = word_set("its their your our my his her 's")
NUMBERS = word_set("one two three four five six seven eight nine ten eleven twelve 1 2 3 4 5 6 7 8 9 10")
DETERMINERS = (
    ARTICLES | DEMONSTRATIVES | POSSESSIVES | word_set("any some all both each every either another")
)
SOMEONE = word_set("someone anyone somebody anybody everyone everybody")
PRONOUNS = SOMEONE | word_set("i you we they it he she them there something anything everything")
PLACING = word_set(
    """on in at inside outside behind under underneath beneath below above over atop beside near nearest next
    between around against across along alongside opposite among within by close closest closer farthest
    furthest"""
)
PREPOSITIONS = PLACING | word_set(
    "of to for from with without into onto through toward towards about like off out up down during as than"
)
CONJUNCTIONS = word_set("and or but if because while so")
FUNCTION_WORDS = (
    WH
    | AUXILIARIES
    | DETERMINERS
    | PRONOUNS
    | PREPOSITIONS
    | CONJUNCTIONS
    | word_set("be been being not here")
)

PEOPLE = with_plurals(
    """person player skier surfer skateboarder snowboarder skater batter catcher umpire pitcher rider cyclist
    biker bicyclist motorcyclist jockey athlete referee goalie spectator pedestrian chef driver passenger
    worker officer firefighter soldier student tourist photographer customer hitter runner owner pilot vendor
    farmer human"""
) | {"persons"}
COLORS = word_set(
    """red orange yellow green blue purple pink brown black white gray grey tan beige gold golden silver
    maroon teal turquoise violet navy blond blonde"""
)
BODY_PARTS = with_plurals(
    """head face eye ear nose mouth tongue tooth neck shoulder arm wrist hand finger leg knee foot lap chest
    hair tail paw fur mane horn tusk trunk beak wing feather body"""
)
CLOTHES = with_plurals(
    """shirt t-shirt jacket coat sweater sweatshirt hoodie vest suit wetsuit dress skirt pants shorts jeans
    hat cap helmet shoe boot sneaker sock glove scarf tie uniform jersey outfit clothes clothing glasses
    sunglasses goggles collar apron necklace belt"""
)

_VERBS = word_set(
    """appear seem look have need want like belong contain hold wear carry cover surround separate show
    indicate represent say read mean make use sit stand lie lay hang grow live eat drink play ride fly run
    walk go come keep protect provide give take help allow cause cast match own exist exceed fit work serve
    sell see get know enjoy feel travel move happen occur lead drive pull prevent produce remain increase
    decrease differ rank win overlap intersect cross touch face"""
)
_IRREGULAR_PARTICIPLES = word_set(
    """made shown seen taken worn written drawn thrown grown eaten ridden driven flown broken hidden held kept
    left built lit cut put set hung sold found done gone caught hit shut bent stuck spent sent won took broke
    came wrote threw ate drew grew fell gave rode sat"""
)
# These end as verbs do, and are none.
_NOUNS_IN_ING = word_set(
    """thing something anything everything nothing building ceiling clothing king ring wing string spring
    morning evening icing frosting topping railing awning flooring bedding lighting earring wedding sibling
    duckling during lettering siding pudding dumpling seasoning interesting"""
)
_NOUNS_IN_ED = word_set("red bed sled shed speed breed seed feed need weed hundred flatbed")


def is_verb(word: str) -> bool:
    """Whether the word is the plain form of a common verb."""
    return word in _VERBS


_VERBS_IN_S = frozenset(map(pluralize, _VERBS)) | {"goes"}


def is_verb_in_s(word: str) -> bool:
    return word in _VERBS_IN_S


def is_gerund(word: str) -> bool:
    return word.endswith("ing") and word not in _NOUNS_IN_ING


def is_participle(word: str) -> bool:
    return word in _IRREGULAR_PARTICIPLES or (word.endswith("ed") and word not in _NOUNS_IN_ED)


def at(tokens: Sequence[str], index: int) -> str:
    """The token there, or "" past either end."""
    return tokens[index] if 0 <= index < len(tokens) else ""


def phrase_end(tokens: Sequence[str], start: int) -> int:
    """Where the simple noun phrase that begins at `start` ends: "the dog's red collar | on the bed"."""
    end = start = min(start, len(tokens))
    while at(tokens, end) in DETERMINERS or at(tokens, end) in NUMBERS:
        end += 1
    opening = end > start and tokens[end - 1] not in ("this", "that", "one")
    while end < len(tokens):
        word = tokens[end]
        if word != "'s" and word in FUNCTION_WORDS:
            break
        # Straight after a determiner these describe the noun: "the parked car", "the dining room".
        if not opening and (is_gerund(word) or is_participle(word) or word == "visible"):
            break
        opening = word == "'s" or (opening and word in COLORS)
        end += 1
    return end
