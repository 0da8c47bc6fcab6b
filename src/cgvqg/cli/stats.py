"""`cgvqg stats`: say what a set of questions holds."""

import json
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option

from cgvqg.cli.export import Force, Rows


class Layout(StrEnum):
    TEXT = "text"
    JSON = "json"


def command(
    results: Rows,
    layout: Annotated[Layout, Option("--format", case_sensitive=False, help="What to print.")] = Layout.TEXT,
    html: Annotated[Path | None, Option(help="Also write a page with charts.", metavar="FILE")] = None,
    force: Force = False,
) -> None:
    """Count what a set holds, and how much of it can be guessed with no photo."""
    from cgvqg.corrections import read_rows
    from cgvqg.stats import describe
    from cgvqg.stats.views import as_page, as_text

    if html:
        from cgvqg.exports.drafts import drafted
        from cgvqg.exports.replacing import check_targets, remember

        check_targets([html], ".html", results, force)
    report = describe(read_rows(results))
    if html:
        with drafted(html) as draft:
            draft.write_text(as_page(report, results.name), encoding="utf-8")
        remember(html)
    print(json.dumps(asdict(report), indent=2) if layout is Layout.JSON else as_text(report))
