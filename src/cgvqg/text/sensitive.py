"""Questions that must not be asked: crude ones, and guesses at who a person is."""

from collections.abc import Sequence

from cgvqg.text.lexicon import DETERMINERS, FUNCTION_WORDS, PEOPLE, SOMEONE, at
from cgvqg.text.nouns import GROUPS, mentions, with_plurals
from cgvqg.text.words import word_set

GENDERED_NOUNS = with_plurals(
    """man woman boy girl lady guy gentleman gal dude fellow child kid baby toddler infant teen teenager
    youngster bride groom businessman businesswoman sportsman cowboy cowgirl"""
)
GENDERED_PRONOUNS = word_set("he she his her him hers himself herself")
_GENDER_AND_AGE = with_plurals(
    "male female gender sex adult juvenile senior policeman policewoman fireman waitress actress hostess nun"
) | word_set("masculine feminine girly manly transgender gay lesbian homosexual elderly teenage")
_ORIGIN = with_plurals("ethnicity nationality caucasian hispanic latino muslim jew") | word_set(
    "racial racist asians africans americans african-american oriental minorities ancestry"
)
_RELATIONS = with_plurals(
    """mother father mom dad mommy daddy mama momma parent son daughter brother sister sibling husband wife
    spouse boyfriend girlfriend grandmother grandfather grandma grandpa grandparent grandchild uncle aunt
    cousin lover newlywed bestfriend"""
) | word_set("married divorced dating engagement romantic romantically flirting")
_LOOKS = word_set(
    """obese overweight underweight chubby ugly sexy handsome pregnant homeless midget retarded crippled
    amputee"""
)
_CRUDE = with_plurals(
    """shit crap poop poo turd fart piss pee butt ass asshole boob tit dick cock pussy slut whore bitch
    bastard idiot jerk moron nerd geek loser slob hipster stripper hooker prostitute pervert terrorist nazi
    slave bra thong panty virgin nigger faggot fuck"""
) | word_set(
    """fucking fucked shitting shitty damn pooping pooped peeing peed pissing pissed farting urinate urinating
    urinated defecate defecating defecated sexual sexually horny naked nude topless porn porno erotic humping
    mating rape raped stupid dumb cleavage underwear lingerie murder murdered suicide"""
)
UNSAFE_WORDS = GENDERED_NOUNS | GENDERED_PRONOUNS | _GENDER_AND_AGE | _ORIGIN | _RELATIONS | _LOOKS | _CRUDE
"""Words that no question may hold."""
_OTHER_PEOPLE = with_plurals(
    """adult senior policeman policewoman fireman waiter waitress actor actress hostess nun monk priest imam
    rabbi muslim jew mother father parent son daughter brother sister husband wife grandmother grandfather
    nurse doctor teacher pupil patient dancer singer musician swimmer employee visitor shopper"""
)
PERSON_NOUNS = PEOPLE | GENDERED_NOUNS | _OTHER_PEOPLE
"""Words for a person, of any age, role or faith."""

# Harmless of a building or a meal, and a guess when said of a person.
_IDENTITY = word_set(
    """old older oldest young younger youngest age ages aged middle-aged born mature grown race races ethnic
    descent heritage asian african american european indian chinese japanese korean mexican arab italian
    french german british foreign native religion religious faith christian catholic jewish hindu buddhist
    amish political related relation relationship relatives couple couples family friend friends twins single
    love date rich poor wealthy smart intelligent criminal drunk sober"""
)
_BODY = word_set(
    """fat thin skinny slim heavy heavier tall taller tallest shorter shortest height weigh weighs weight
    muscular muscles physique body bodies skin complexion tanned hair haired hairy hairstyle haircut hairline
    bald balding blond blonde brunette redhead beard beards bearded mustache moustache goatee shave shaved
    shaven clean-shaven pretty beautiful attractive cute healthy sick ill disabled handicapped blind deaf
    eyesight vision breast breasts belly thighs shirtless"""
)
_PERSONAL = _IDENTITY | _BODY
# Said straight before or after the word for a person: "the black player", "is the person short".
_DESCRIPTIONS = word_set("black white brown dark short small big large little")
_PERSONS = PEOPLE | SOMEONE | word_set("crowd audience individual individuals folks")
_PATIENTS = word_set("patient patients")
_THEY = word_set("they their them")
_DESCRIBES_THINGS = word_set(
    "old older young tall heavy thin pretty beautiful cute healthy single asian american french italian"
)


def is_sensitive(tokens: Sequence[str]) -> bool:
    """Whether it is crude, or about anyone's gender, age, race, religion, body or relationships."""
    words = set(tokens)
    if not UNSAFE_WORDS.isdisjoint(words) or any(
        not UNSAFE_WORDS.isdisjoint(word.split("-")) for word in words if "-" in word
    ):
        return True
    if not _PERSONS.isdisjoint(words):
        return _describes_person(tokens) or _uses(tokens, _PERSONAL)
    if not _PATIENTS.isdisjoint(words):  # a medical image is there to show the body
        return _uses(tokens, _IDENTITY)
    if _PERSONAL.isdisjoint(words) or mentions(tokens) or not words.isdisjoint(GROUPS):
        return False
    if not _THEY.isdisjoint(words) or "who" in words or "whose" in words:
        return _uses(tokens, _PERSONAL)
    # With no subject named, these can only be about people.
    return _uses(tokens, word_set("religion couple family friends twins")) or (
        "hair" in words and "color" in words
    )


def _uses(tokens: Sequence[str], personal: frozenset[str]) -> bool:
    return any(word in personal and not _is_harmless(tokens, i) for i, word in enumerate(tokens))


def _is_harmless(tokens: Sequence[str], i: int) -> bool:
    word, before, after = tokens[i], at(tokens, i - 1), at(tokens, i + 1)
    if word == "race":
        return before == "a" or after in ("car", "track", "course")
    if (word, after) in (
        ("body", "of"),
        ("couple", "of"),
        ("hair", "dryer"),
        ("hair", "drier"),
        ("family", "room"),
    ):
        return True
    describes_a_thing = bool(after) and after not in FUNCTION_WORDS and after not in _PERSONS
    return word in _DESCRIBES_THINGS and before in DETERMINERS and describes_a_thing


def _describes_person(tokens: Sequence[str]) -> bool:
    for i, word in enumerate(tokens):
        if word in _PERSONS:
            if at(tokens, i - 1) in _DESCRIPTIONS:
                return True
            rest = tokens[i + 1 :]
            if rest and rest[0] in _DESCRIPTIONS and at(rest, 1) in ("", "or"):
                return True
            # The color of a person, or of their eyes or face.
            if ("color" in tokens or "colors" in tokens) and (
                (not rest and at(tokens, i - 3) in ("color", "colors"))
                or at(rest, 1) in ("eyes", "eye", "face")
            ):
                return True
    return False
