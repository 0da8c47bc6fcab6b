"""The words that point to each category. Nouns say what is asked for; adjectives, what is asked about."""

from cgvqg.text.lexicon import COLORS, PEOPLE
from cgvqg.text.nouns import with_plurals
from cgvqg.text.words import word_set

COLOR_NOUNS = with_plurals("color colour hue") | {"coloring", "coloration"}
COLOR_WORDS = (
    COLORS
    | COLOR_NOUNS
    | word_set(
        "colored coloured colorful multicolored multi-colored monochrome grayscale sepia black-and-white"
    )
)

SPORT_NOUNS = with_plurals("sport game")
SPORTS = word_set(
    """tennis baseball soccer football basketball golf hockey cricket volleyball rugby badminton polo softball
    frisbee lacrosse"""
)

PLACES = with_plurals(
    """room place location setting environment habitat scene landscape terrain area venue establishment
    kitchen bathroom restroom bedroom office classroom garage hotel motel hospital restaurant cafe cafeteria
    diner bar bakery store shop market supermarket mall museum library school church factory warehouse airport
    station harbor marina port zoo farm ranch park playground beach forest jungle desert savanna countryside
    city town village suburb neighborhood downtown stadium arena resort home house apartment yard backyard
    garden circus intersection highway mountain ocean sea lake river wilderness safari facility gym dorm
    studio sanctuary"""
) | word_set("wild woods captivity nature public")
OCCASIONS = with_plurals(
    "party wedding parade festival event occasion celebration picnic concert fair tournament competition"
)
WEATHER = word_set(
    """weather season seasons climate sunny cloudy overcast rainy raining rained snowing snowed stormy
    storming windy foggy daytime nighttime daylight night day morning afternoon evening noon midnight midday
    daybreak dusk dawn sunset sunrise winter summer spring autumn wintertime summertime springtime indoors
    outdoors indoor outdoor urban rural tropical residential suburban"""
)
# Said of "it" or of the day, these are weather too.
CONDITIONS = word_set(
    "cold hot warm chilly cool dark light bright clear nice wet dry late early fall outside inside"
)

FEELING_NOUNS = with_plurals("emotion mood expression feeling attitude demeanor sentiment")
FEELINGS = word_set(
    """happy unhappy happier sad angry mad upset scared afraid frightened excited bored tired sleepy relaxed
    content surprised worried nervous curious confused annoyed amused pleased proud serious lonely cheerful
    grumpy depressed anxious friendly aggressive interested comfortable uncomfortable enjoy enjoys enjoying
    enjoyed fun smile smiles smiling laughing crying frowning joyful distressed stressed agitated irritated
    shy playful confident enthusiastic threatened startled alarmed shocked satisfied disappointed emotional
    feel feels feeling"""
)

PROPERTY_NOUNS = with_plurals(
    """material shape pattern size texture fabric metal wood design print condition state style length height
    width finish hairstyle"""
)
PROPERTIES = word_set(
    """open closed shut ajar on off lit empty full clean dirty messy tidy neat cluttered organized wet dry new
    old modern antique vintage old-fashioned big small large little tall short long high low wide narrow thick
    thin deep shallow heavy huge tiny round square rectangular circular oval triangular flat straight curly
    sharp smooth rough soft hard shiny rusty broken ripe fresh raw cooked whole real fake artificial alive
    dead wooden wood metal plastic glass leather brick ceramic steel concrete paper stone striped plaid
    spotted floral solid transparent clear blurry bright dark calm choppy wavy steep crowded busy hot cold
    warm frozen electric digital analog wireless upright identical same different similar alike symmetrical
    fluffy furry hairy bare barefoot fancy plain bigger smaller larger taller shorter longer biggest smallest
    largest tallest shortest longest thicker wider darker brighter darkest brightest heavier newer cleaner
    paved tiled sliced stuffed"""
)

ACTIVITY_NOUNS = with_plurals("activity action trick stunt task maneuver")
ACTIVE_STATES = word_set("asleep awake action motion flight airborne stopped parked seated stationary")
# Verbs that say only where a thing is.
RESTING = word_set(
    """sitting standing lying laying hanging resting leaning perched placed located parked attached mounted
    stacked kept stored sits stands lies hangs rests seen shown visible pictured seated positioned situated
    hung directly just immediately right lined piled affixed connected tied hiding"""
)

POSITION_NOUNS = with_plurals("side direction way hand foot arm leg wrist corner position end")
POSITIONS = word_set(
    """left right front back top bottom middle center closer closest nearest nearer farther farthest furthest
    higher highest lower lowest foreground background first last ahead facing upside uphill downhill
    together"""
)

PURPOSE_NOUNS = with_plurals("purpose function use")

# What cannot be seen, or only read: text, brands, identity, outside knowledge.
UNSEEN_NOUNS = with_plurals(
    """brand name number letter word text title language time year date decade century era age gender sex race
    nationality ethnicity religion company airline manufacturer maker make team sponsor website logo country
    continent nation street avenue address price cost score speed temperature weight profession occupation job
    relationship holiday destination message phrase slogan vitamin nutrient calorie term movie song author
    artist president university league culture origin reason limit lifespan diet sound noise digit initial
    channel route percentage region family nickname day hour period character actor singer celebrity
    organization benefit"""
)
UNSEEN_WORDS = word_set(
    """why say says said written spell spelled mean means meaning signify symbolize represent represents
    represented advertised advertising advertise invented inventor originate originated famous famously
    popular founded known manufactured manufactures sponsored sponsoring weigh cost taste smell happen
    happened lifespan native named potassium protein vitamin vitamins nutrients example predator predators
    writing favorite scientific history historically discovered"""
)
GENERALLY = word_set(
    """usually typically normally generally commonly often traditionally ever always considered associated
    average"""
)
JUDGEMENTS = word_set(
    """healthy unhealthy nutritious tasty delicious yummy appetizing good bad best better safe unsafe
    dangerous legal illegal allowed expensive cheap professional professionals pro amateur experienced skilled
    beginner expert famous rich poor pretty beautiful cute attractive ugly normal unusual typical common rare
    appropriate possible easy difficult fair smart hungry thirsty homemade vegan domesticated tame endangered
    extinct native male female adult adults young younger older married related friends couple family pregnant
    teenager years okay sick ill american european asian america usa europe asia africa england london china
    japan india states english recent recently photoshopped edited staged danger hurt win winning lose popular
    necessary correct correctly properly right-handed left-handed handed think likely probably own owner owned
    live lives belong favorite usual proper considered your powered accurate wealthy successful talented
    valuable effective suitable lucky"""
)
ROLES = PEOPLE | word_set("man woman boy girl child men women boys girls children kid kids baby lady")
PICTURES = with_plurals("picture photo photograph image pic shot scene frame")
