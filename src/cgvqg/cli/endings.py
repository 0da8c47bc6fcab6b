"""What a command says when it ends early."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import typer

from cgvqg.errors import CgvqgError
from cgvqg.files import printable

if TYPE_CHECKING:
    from cgvqg.batch.progress import Tally


def print_error(error: Exception) -> None:
    # A message may quote a name from someone else's file.
    print(*map(printable, f"cgvqg: {error}".split("\n")), sep="\n", file=sys.stderr)


@contextmanager
def saying_how_far(tally: "Tally", *, resumable: bool) -> Iterator[None]:
    """Turn Ctrl-C, or an error once photos are done, into a count and an exit status."""
    resume = " The same command resumes." if resumable else ""
    try:
        yield
    except KeyboardInterrupt:
        print(f"cgvqg: interrupted: {tally}.{resume}", file=sys.stderr)
        raise typer.Exit(130) from None
    except CgvqgError as error:
        if not tally.done:
            raise
        print_error(error)
        print(f"cgvqg: stopped: {tally}.{resume}", file=sys.stderr)
        raise typer.Exit(1) from None
