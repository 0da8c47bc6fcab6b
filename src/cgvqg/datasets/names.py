"""A data set's text and categories, however they were typed."""

from cgvqg.spelling import plain_name
from cgvqg.text.categories import CATEGORIES


def tidy(text: str | None) -> str:
    """Without the line breaks and odd spaces that pasting leaves."""
    return " ".join(text.split()) if text else ""


def category_name(name: str | None) -> str | None:
    """ "Object Presence" is one of ours. Users' own names keep their spelling."""
    return plain_name(name) if name and plain_name(name) in CATEGORIES else name or None
