"""TDIUC's question categories, without `absurd`."""

CATEGORIES = (
    "object_presence",
    "object_recognition",
    "counting",
    "color",
    "attribute",
    "activity_recognition",
    "sport_recognition",
    "positional_reasoning",
    "scene_recognition",
    "sentiment_understanding",
    "utility_affordance",
)
