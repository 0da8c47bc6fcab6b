"""Names as users type them, and counts as messages give them."""

import re
from functools import lru_cache


@lru_cache(maxsize=1024)
def plain_name(name: str) -> str:
    """Both "File name" and "FILE-NAME" give "file_name"."""
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


def counted(number: int, noun: str) -> str:
    """As in "1 photo" and "2,000 photos"."""
    return f"{number:,} {noun}{'s' * (number != 1)}"
