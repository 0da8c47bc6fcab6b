"""Compare the names of headings and categories, however they were typed."""

import re
from functools import lru_cache


@lru_cache(maxsize=1024)
def plain_name(name: str) -> str:
    """Both "File name" and "FILE-NAME" give "file_name"."""
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())
