"""What a photo can and cannot show, word by word. Words common in a user's own training data overrule it."""

from cgvqg.questions.english.lexicon import CLOTHES, COLORS, NUMBERS
from cgvqg.questions.english.nouns import NARROWER_NAMES, with_plurals
from cgvqg.questions.english.words import word_set


def _topics(text: str) -> frozenset[str]:
    """Labels and other nouns. An underscore stands for the space in a label."""
    return frozenset(word.replace("_", " ") for word in text.split())


# Only the boxes may say which one is meant.
_POINTING = NUMBERS | word_set(
    """left right middle center far closest nearest first second last other another both all each foreground
    front main that those"""
)
_VAGUE = with_plurals("object item thing bike computer") | word_set(
    "we i your our my they them who whose some something anything everything anyone someone everyone lot"
)
# These would fill the beams with other wordings of one question.
_PADDING = word_set("colors image photograph scene pictured depicted seen here located taken")
_MATTERS_OF_OPINION = word_set(
    """new old modern real healthy nutritious expensive cheap good bad nice safe dangerous big small large
    little tall short high low deep fast slow young fresh warm cold heavy well very normal typical traditional
    fancy comfortable appropriate friendly tasty pretty beautiful cute popular"""
)
_OUT_OF_SIGHT = word_set(
    """why when would could will should might public private professional vegetarian vegan recently just about
    going ready home hotel tame domesticated pet hungry tired scared afraid injured alive dead pregnant moving
    motion working functional growing homemade party competition tournament college windy coming traveling
    wild captivity artificial posing house functioning free contained celebration museum bar grown vintage
    antique dirt wedding electric event formal residential"""
)
_ALWAYS_SO = word_set(
    """human humans fur wheels legs ears eyes paws stripes spots wings tail trunk trunks horns whiskers
    floating"""
)
# Wherever they stand, these make a question unclear or empty, or one that no photo answers.
BARRED = _POINTING | _VAGUE | _PADDING | _MATTERS_OF_OPINION | _OUT_OF_SIGHT | _ALWAYS_SO

# Large things that the appearance shows well. Any other word needs much stronger support.
PLAIN_TO_SEE = word_set(
    """sky grass water snow ocean beach wall walls floor ground street road building field court plate desk
    mirror counter cabinets flowers tracks room bathroom kitchen shirt pants shorts jacket wetsuit uniform
    season sport game playing played toppings pattern"""
)
# The support that some of them need, where `val`'s photos showed the usual figure to be too high or too low.
SUPPORT_NEEDED = {
    **{"sky": 0.22, "room": 0.25, "shirt": 0.6, "pants": 1.0, "shorts": 0.9, "water": 0.4, "building": 0.4},
    **{"wall": 0.45, "walls": 0.45, "plate": 0.45, "floor": 1.1, "uniform": 1.1, "wetsuit": 1.1},
}
# These hold for any outdoor photo, and the appearance need only say that it is one.
OUTDOORS = word_set(
    "weather time day daytime nighttime night sunny cloudy raining rainy snowing desert rural"
)
# No support is enough to take these for granted.
UNSEEN = (
    COLORS
    | NARROWER_NAMES
    | with_plurals("hat cap watch shoe head face neck wrist mouth eye")
    | with_plurals("letter word number name brand fence board light dish brush")
    | word_set("glasses sunglasses looking written topping")
)

# Asking their color is empty, or is asking a person's race.
ONE_COLOR = _topics(
    """person zebra giraffe elephant stop_sign banana broccoli carrot orange pizza sandwich hot_dog wine_glass
    fork knife spoon sink toilet tv remote food fruit animal animals potted_plant"""
)
# Beside the detector's objects, these have a color worth asking. A game or a birthday has none.
HAS_A_COLOR = CLOTHES | _topics(
    """sky water ocean ground field court building wall walls floor tile tiles carpet rug curtain curtains
    blanket sheets bedspread comforter pillow pillows towel towels cabinets counter desk door seat plate
    tablecloth icing frosting flower flowers rocks pole carriage"""
)
# "What kind of ... is this?" has an answer that anyone can see.
HAS_KINDS = _topics(
    """dog bird bear cake pizza sandwich donut truck train boat airplane bus sports_ball cell_phone
    potted_plant flowers food animal animals vehicle vehicles fruit fruits vegetable vegetables meat room
    toppings utensil appliance dessert sport game weather court building pattern season time"""
)
# Beside the detector's objects, these are few and distinct enough to count.
COUNTABLE = _topics("candles engines pillows lamps screens")
# Of its objects, nobody can count these.
UNCOUNTABLE = _topics(
    "broccoli carrot skis scissors book dining_table potted_plant vegetables veggies electronics"
)
# Things that exist for one purpose.
HAS_A_USE = _topics(
    """truck bus train boat airplane fire_hydrant parking_meter umbrella suitcase backpack tennis_racket
    baseball_bat wine_glass knife spoon fork microwave oven toaster sink refrigerator remote mouse keyboard
    scissors toothbrush vase room vehicle appliance utensil"""
)
HAS_A_MATERIAL = _topics(
    """bench chair couch dining_table baseball_bat vase bowl cup bottle plate floor building counter cabinets
    desk road court tower"""
)
HAS_A_SHAPE = _topics("dining_table plate mirror clock cake kite vase sink tiles")
# "Where is ...?" has an answer other than "in the photo".
HAS_A_PLACE = _topics(
    """person cat dog bird horse sheep cow elephant bear zebra giraffe airplane motorcycle fire_hydrant bench
    clock vase laptop teddy_bear"""
)
# There is always something on these, and in these.
SURFACES = _topics("dining_table bed pizza cake sandwich hot_dog plate desk counter screen sign")
CONTAINERS = _topics("cup bowl vase wine_glass glass sandwich refrigerator basket")
