"""The `cgvqg` command. Each subcommand is a module that imports its heavy libraries only when it runs."""

import io
import sys
from typing import Annotated

import typer

from cgvqg.cli import answer, ask, evaluate, export, prepare, serve, stats, train
from cgvqg.cli.endings import print_error
from cgvqg.errors import CgvqgError, UsageError

app = typer.Typer(
    help="Ask varied, sensible questions about photos.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command("ask")(ask.command)
app.command("answer")(answer.command)
app.command("stats")(stats.command)
app.command("export")(export.command)
app.command("serve")(serve.command)
app.command("train")(train.command)
app.command("eval")(evaluate.command)
app.command("prepare")(prepare.command)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"cgvqg {version('cgvqg')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit."),
    ] = False,
) -> None:
    pass


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name that the terminal's encoding lacks
    try:
        app(prog_name="cgvqg")
    except (CgvqgError, OSError) as error:
        print_error(error)
        sys.exit(2 if isinstance(error, UsageError) else 1)
