"""Score several systems on the same photos, and show that as tables or as JSON."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from typing import Any

from cgvqg.datasets.examples import Example
from cgvqg.evaluation.scorer import SEED, Scorer, Scores
from cgvqg.evaluation.systems import BLIND, System
from cgvqg.evaluation.wording import TOKENIZER
from cgvqg.files import printable

RESAMPLES = 1000

_ROWS = (
    *("per_image", "bleu1", "bleu2", "bleu3", "bleu4", "rouge_l", "cider", "recall"),
    *("mbleu1", "mbleu2", "mbleu3", "mbleu4", "distinct", "ghost", "specific", "yes_no", "found"),
    *("selector_precision", "selector_recall", "in_category"),
)
# The JSON has every score by category. These fit a terminal.
_BY_CATEGORY = (
    *("per_image", "bleu4", "rouge_l", "cider", "recall", "mbleu3", "distinct", "ghost"),
    *("selector_precision", "selector_recall", "in_category"),
)


@dataclass(frozen=True)
class Comparison:
    title: str
    signature: str
    systems: dict[str, Scores]


@dataclass(frozen=True)
class Report:
    photos: int
    comparisons: dict[str, Comparison]
    notes: list[str] = field(default_factory=list)

    def as_json(self) -> str:
        comparisons = {
            mode: {"signature": c.signature, "systems": {name: _plain(s) for name, s in c.systems.items()}}
            for mode, c in self.comparisons.items()
        }
        return json.dumps({"photos": self.photos, "notes": self.notes, **comparisons}, indent=1)

    def as_text(self) -> str:
        parts = [
            f"{c.title}\n{c.signature}\n\n{_systems_table(c.systems)}" for c in self.comparisons.values()
        ]
        parts += [f"Note: {note}" for note in self.notes]
        for comparison in self.comparisons.values():
            for name, scores in comparison.systems.items():
                if name != BLIND:
                    parts.append(f"{comparison.title}: {name}, by category\n\n{_categories_table(scores)}")
        return "\n\n".join(parts)


def compare(systems: Sequence[System], examples: Sequence[Example], n: int) -> Report:
    """Every system must have a prediction for every example."""
    scorer = Scorer(examples)
    equal = {system.name: scorer.score_matched(system.equal, RESAMPLES) for system in systems}
    own = {
        system.name: equal[system.name]
        if system.own == system.equal
        else scorer.score_matched(system.own, RESAMPLES)
        for system in systems
        if system.own
    }
    comparisons = {"equal": Comparison(f"{n} a photo", _signature(examples, str(n)), equal)}
    if own:
        comparisons["selector"] = Comparison(
            "Each system choosing how many", _signature(examples, "own"), own
        )
    notes = [
        f"{name} asked {scores.values['per_image']:.1f} a photo, not {n}, which lowers mBLEU and recall."
        for name, scores in equal.items()
        if scores.values["per_image"] < 0.95 * n
    ]
    return Report(len(examples), comparisons, notes)


def _signature(examples: Sequence[Example], questions: str) -> str:
    """Scores can be compared only if this is the same. Its hash covers the references."""
    references = sorted([question.text for question in example.questions] for example in examples)
    fields = {
        "cgvqg": version("cgvqg"),
        "photos": len(examples),
        "references": f"{sum(map(len, references)) / len(examples):.1f}",
        "hash": hashlib.sha256(json.dumps(references).encode()).hexdigest()[:8],
        "tokenizer": TOKENIZER,
        "questions": questions,
        "bootstrap": RESAMPLES,
        "seed": SEED,
    }
    return "|".join(f"{name}:{value}" for name, value in fields.items())


def _plain(scores: Scores) -> dict[str, Any]:
    plain: dict[str, Any] = {
        "scores": {name: round(scores.values[name], 2) for name in _ROWS if name in scores.values},
        "intervals": {name: [round(end, 2) for end in ends] for name, ends in scores.intervals.items()},
    }
    if scores.by_category:
        plain["by_category"] = {name: _plain(part) for name, part in scores.by_category.items()}
    return plain


def _systems_table(systems: dict[str, Scores]) -> str:
    rows = [["", *systems]]
    for name in _ROWS:
        if any(name in scores.values for scores in systems.values()):
            rows.append([name, *(f"{_value(s, name):>5}{_interval(s, name)}" for s in systems.values())])
    return _aligned(rows)


def _categories_table(scores: Scores) -> str:
    names = [name for name in _BY_CATEGORY if name in scores.values]
    rows = [["", *(name.replace("selector_", "sel_") for name in names)]]
    for category, part in scores.by_category.items():
        rows.append([category, *(f"{_value(part, name):>5}" for name in names)])
    return _aligned(rows)


def _value(scores: Scores, name: str) -> str:
    return f"{scores.values[name]:.1f}" if name in scores.values else "-"


def _interval(scores: Scores, name: str) -> str:
    return " [{:.1f}, {:.1f}]".format(*scores.intervals[name]) if name in scores.intervals else ""


def _aligned(rows: list[list[str]]) -> str:
    rows = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
