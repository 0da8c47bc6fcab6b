"""The errors that users are meant to see. Each message names the file, if there is one, and the cause."""


class CgvqgError(Exception):
    """A failure that the command reports in one line, with exit status 1."""


class UsageError(CgvqgError, ValueError):
    """A wrong argument. The command exits with 2."""


class PhotoError(CgvqgError):
    """One photo cannot be read or used. A run goes on with the others."""


class RefusedPhotoError(PhotoError):
    """An answer server fails on one photo, and takes others."""


def missing_extra(feature: str, extra: str) -> CgvqgError:
    return CgvqgError(f"{feature} needs the '{extra}' extra: in your clone, run pip install \".[{extra}]\"")
