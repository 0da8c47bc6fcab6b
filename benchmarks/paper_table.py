"""Rewrite the tables of docs/paper.md.

    python benchmarks/paper_table.py DATA PREDICTIONS [NAME=MODEL]...

Each MODEL is asked about the test photos of DATA, and its rows replace NAME's in the folder PREDICTIONS.
A NAME is a small preset. Then `cgvqg eval` scores all the rows there.
"""

import argparse
import json
import re
import subprocess
import sys
from pathlib import Path

import cgvqg
from cgvqg.datasets import read_dataset
from cgvqg.files import written_whole
from cgvqg.images import read_photo

DOCS = Path(__file__).parent.parent / "docs"
N = 5
MODES = {"equal": N, "selector": None}  # eval's names, and the n of each
SYSTEMS = {  # name: title, what it sees, and the paper's BLEU-4, mBLEU-1 and mBLEU-3
    "grnn-vgg": ("GRNN-VGGNet", "VGG-16", (15.79, 45.06, 33.04)),
    "grnn-rcnn": ("GRNN-RCNN", "DETR, DINOv2", (16.37, 48.57, 35.83)),
    "qt": ("QT", "DETR, DINOv2", (8.47, 39.43, 25.38)),
    "no-tfidf": ("CGVQG w/o TF-IDF", "DETR, DINOv2, no VisualBERT weights", (8.78, 27.10, 14.32)),
    "plain": ("CGVQG", "DETR, DINOv2, no VisualBERT weights", (9.81, 27.44, 8.48)),
    "blind": ("blind", "nothing", None),
}
MAIN = {"bleu4": "BLEU-4 ↑", "mbleu1": "mBLEU-1 ↓", "mbleu3": "mBLEU-3 ↓"}
MORE = ("per_image", "cider", "recall", "distinct", "ghost", "specific", "yes_no")
CHOOSING = ("per_image", *MAIN, "selector_precision", "selector_recall", "in_category")


def predict(data: Path, name: str, model: str, folder: Path) -> None:
    asker = cgvqg.load(model)
    lines = {mode: [] for mode in (MODES if asker.categories else ["equal"])}
    for example in read_dataset(data, split="test"):
        photo = read_photo(example.photo, at_least=asker.photo_size)
        for mode, rows in lines.items():
            rows.append(asker.ask(photo, MODES[mode]).to_json() + "\n")
    for mode, rows in lines.items():
        with written_whole(folder / f"{name}.{mode}.jsonl") as draft:
            draft.write_text("".join(rows))


def evaluate(data: Path, folder: Path) -> tuple[dict, str]:
    """The results by mode and system, and the signature."""
    files = {(name, mode): folder / f"{name}.{mode}.jsonl" for name in SYSTEMS for mode in MODES}
    files = {key: path for key, path in files.items() if path.exists()}
    options = [
        "-n",
        str(N),
        "--json",
        folder / "report.json",
        *(f"--predictions={x}" for x in files.values()),
    ]
    subprocess.run(
        [sys.executable, "-m", "cgvqg", "eval", data, *options], check=True, stdout=subprocess.DEVNULL
    )
    report = json.loads((folder / "report.json").read_text())
    results = {mode: {} for mode in MODES}
    for (name, mode), path in files.items():
        results[mode][name] = report[mode]["systems"][str(path)]
    results["equal"]["blind"] = report["equal"]["systems"]["blind"]
    return results, report["equal"]["signature"]


def cell(result: dict, score: str) -> str:
    if score not in result["scores"]:
        return ""
    interval = " [{:.1f}, {:.1f}]".format(*result["intervals"][score]) if score in MAIN else ""
    return f"{result['scores'][score]:.1f}{interval}"


def markdown(header: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def beside_the_paper(systems: dict) -> str:
    rows = []
    for name, result in systems.items():
        title, sees, printed = SYSTEMS[name]
        theirs = [f"{value:.2f}" for value in printed] if printed else [""] * 3
        rows.append([title, sees, *(cell(result, score) for score in MAIN), *theirs])
    return markdown(
        ["system", "ours sees with", *MAIN.values(), *(f"paper's {x}" for x in MAIN.values())], rows
    )


def scores_table(systems: dict, scores: tuple[str, ...]) -> str:
    rows = [
        [SYSTEMS[name][0], *(cell(result, score) for score in scores)] for name, result in systems.items()
    ]
    return markdown(["system", *(f"`{score}`" for score in scores)], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("predictions", type=Path)
    parser.add_argument("models", nargs="*", metavar="NAME=MODEL")
    options = parser.parse_args()
    models = dict(given.partition("=")[::2] for given in options.models)
    if not all(name in SYSTEMS and model for name, model in models.items()):
        parser.error(f"expected NAME=MODEL, with a NAME of {', '.join(SYSTEMS)}")
    for name, model in models.items():
        predict(options.data, name, model, options.predictions)

    results, signature = evaluate(options.data, options.predictions)
    tables = {
        "main": f"{beside_the_paper(results['equal'])}\n\n`{signature}`",
        "more": scores_table(results["equal"], MORE),
        "selector": scores_table(results["selector"], CHOOSING),
    }
    page = (DOCS / "paper.md").read_text(encoding="utf-8")
    for name, table in tables.items():
        page = re.sub(rf"(?s)(?<=<!-- table {name} -->\n).*?(?=<!-- end -->)", table + "\n", page, count=1)
        print(table, end="\n\n")
    (DOCS / "paper.md").write_text(page, encoding="utf-8")


if __name__ == "__main__":
    main()
