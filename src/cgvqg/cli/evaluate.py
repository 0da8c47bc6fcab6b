"""`cgvqg eval`: score models and other systems against people's questions."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from cgvqg.cli.options import Device, DeviceName, Vision
from cgvqg.errors import CgvqgError, UsageError
from cgvqg.files import written_whole
from cgvqg.spelling import counted

BUNDLED = "default"


def command(
    data: Annotated[Path, typer.Argument(help="Photos with people's questions: a file or a folder.")],
    models: Annotated[
        list[str] | None,
        typer.Option(
            "--model", metavar="DIR", help="A model to run, or `default` for the bundled one. Repeatable."
        ),
    ] = None,
    predictions: Annotated[
        list[Path] | None,
        typer.Option("--predictions", metavar="FILE", help="Any system's questions, to score. Repeatable."),
    ] = None,
    images: Annotated[
        Path | None, typer.Option("--images", metavar="DIR", help="The photos' folder.")
    ] = None,
    split: Annotated[
        str | None, typer.Option("--split", metavar="NAME", help="Of a folder. By default test, or else val.")
    ] = None,
    n: Annotated[int, typer.Option("-n", metavar="N", min=1, max=20, help="Questions a photo.")] = 5,
    limit: Annotated[
        int | None, typer.Option("--limit", metavar="N", min=1, help="Score only the first N photos.")
    ] = None,
    json: Annotated[
        Path | None, typer.Option("--json", metavar="FILE", help="Also write the report here.")
    ] = None,
    vision: Vision = None,
    device: Device = DeviceName.CPU,
) -> None:
    """Score questions against people's: quality, variety and ghost objects.

    With neither --model nor --predictions, scores the bundled model.
    """
    import cgvqg
    from cgvqg.datasets import read_dataset, splits
    from cgvqg.evaluation.leaks import MADE_BY_A_MODEL, check_references, training_notes
    from cgvqg.evaluation.report import compare
    from cgvqg.evaluation.scorer import in_order
    from cgvqg.evaluation.systems import BLIND, blind_system, model_system, recorded_system

    predictions = list(dict.fromkeys(predictions or []))
    models = [f"./{name}" if name == BLIND else name for name in models or ([] if predictions else [BUNDLED])]
    if json:
        _check_replaceable(json)
    if split is None and len(names := splits(data)) > 1:
        split = "val" if "val" in names and "test" not in names else "test"
    dataset = read_dataset(data, images, split, need_photos=bool(models))
    _tell(str(dataset.report))

    examples = in_order(dataset)
    systems = [recorded_system(path, examples, n, _tell) for path in predictions]
    examples = [e for e in examples if (e.photo or not models) and all(e.key in s.equal for s in systems)]
    if not examples:
        raise CgvqgError(f"{data}: no photo is both found and in every file of predictions; try --images")
    if len(examples) < len(dataset):
        _tell(f"{len(examples):,} of the {len(dataset):,} images can be scored for every system")
    examples = examples[:limit]

    # All are loaded before any is run, so that a wrong folder costs no waiting.
    askers = {
        name: cgvqg.load(None if name == BUNDLED else Path(name), device=device.value, vision=vision)
        for name in models
    }
    systems = [model_system(name, asker, examples, n, _tell) for name, asker in askers.items()] + systems
    scored = [example for example in examples if all(example.key in system.equal for system in systems)]
    if not scored:
        raise CgvqgError(f"{data}: no photo could be read")

    for system in systems:
        check_references(dataset, system, scored)

    report = compare([*systems, blind_system(scored, n)], scored, n)
    if dataset.report.generated:
        report.notes.append(MADE_BY_A_MODEL)
    report.notes.extend(training_notes(systems, [Path(name) for name in models if name != BUNDLED], scored))
    print(report.as_text())
    if json:
        with written_whole(json) as draft:
            draft.write_text(report.as_json() + "\n", encoding="utf-8")
    if len(scored) < len(examples):
        raise CgvqgError(f"{counted(len(examples) - len(scored), 'photo')} could not be read or scored")


def _tell(message: str) -> None:
    print(message, file=sys.stderr)


def _check_replaceable(path: Path) -> None:
    """Only an earlier report is replaced: a slip must not cost the data or the predictions."""
    if path.exists():
        with path.open("rb") as file:
            start = file.read(4096) if path.is_file() else b"?"
        if start and b'"signature": "cgvqg:' not in start:
            raise UsageError(f"{path}: exists and is not a report; give --json another name")
