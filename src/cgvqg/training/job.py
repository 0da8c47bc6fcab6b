"""What `cgvqg train` was asked for, checked before any slow work begins."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from cgvqg.errors import UsageError
from cgvqg.questions.config import CONFIG, WEIGHTS, ModelConfig, model_folder, read_config
from cgvqg.training.features import FeatureSource, SceneFeatures
from cgvqg.training.paper.bottom_up import TsvFeatures
from cgvqg.training.paper.presets import PAPER_PRESETS, PaperPreset
from cgvqg.training.paper.sources import photo_sources
from cgvqg.training.paper.visualbert import VisualBert
from cgvqg.training.presets import FINE_TUNING, PRESETS, TABLE_STEPS, Preset

ALL_PRESETS: dict[str, Preset] = {**PRESETS, **PAPER_PRESETS}


@dataclass(frozen=True)
class Job:
    data: Path
    out: Path
    images: Path | None = None
    preset: str | None = None
    init: str | None = None
    seed: int = 0
    epochs: int | None = None
    max_steps: int | None = None
    overwrite: bool = False
    features: tuple[Path, ...] = ()
    visualbert: Path | None = None
    vision: Path | None = None
    only_aspects: bool = False


@dataclass(frozen=True)
class Plan:
    """A job, with all that it names opened."""

    job: Job
    name: str
    preset: Preset
    source: FeatureSource
    base: ModelConfig | None
    visualbert: VisualBert | None


def make_plan(job: Job) -> Plan:
    check_destination(job)
    base = read_config(model_folder(job.init)) if job.init else None
    name, preset = _tuning(job, base) if base else _named(job.preset or "default")
    pretrained = isinstance(preset, PaperPreset) and preset.pretrained
    if job.visualbert and not pretrained:
        raise UsageError("--visualbert is for the presets paper and paper-no-tfidf")
    if job.features and (preset.architecture.guided or preset.architecture.system == "grnn-photo"):
        raise UsageError("--features is for the paper's systems that read objects, such as --preset paper")
    source: FeatureSource
    if preset.architecture.guided:
        source = SceneFeatures(job.vision, reads_dino=bool(base and base.reads_dino))
    elif job.only_aspects:
        raise UsageError("--only-aspects is not for the paper's systems")
    else:
        source = (
            TsvFeatures(job.features) if job.features else photo_sources(None, 1, job.vision)[preset.features]
        )
    shape = replace(preset.architecture, appearance_width=source.width)
    preset = replace(preset, architecture=shape, only_aspects=job.only_aspects)
    if job.epochs:
        preset = replace(preset, epochs=job.epochs, least_steps=0)
    return Plan(job, name, preset, source, base, VisualBert(job.visualbert) if pretrained else None)


def _named(name: str) -> tuple[str, Preset]:
    if name not in ALL_PRESETS:
        raise UsageError(f"unknown preset {name!r}; choose from {', '.join(ALL_PRESETS)}")
    return name, ALL_PRESETS[name]


def _tuning(job: Job, base: ModelConfig) -> tuple[str, Preset]:
    if job.preset:
        raise UsageError("--init keeps its model's own network, so it cannot be used with --preset")
    if not base.architecture.guided:
        raise UsageError(f"{job.init}: one of the paper's systems, which --init cannot fine-tune")
    least_steps = FINE_TUNING.least_steps if base.vocabulary.aspects else TABLE_STEPS
    return "tuned", replace(FINE_TUNING, architecture=base.architecture, least_steps=least_steps)


def check_destination(job: Job) -> None:
    out = job.out.resolve()
    parent = next(folder for folder in (*out.parents, out) if folder.exists())
    if not parent.is_dir() or not os.access(parent, os.W_OK):
        raise UsageError(f"{job.out}: cannot be made, since {parent} is not a folder that you may write in")
    if not out.exists() or (out.is_dir() and not any(out.iterdir())):
        return
    if not (out / CONFIG).is_file():
        raise UsageError(f"{job.out}: exists and is not a model folder; name a new folder")
    if not job.overwrite:
        raise UsageError(f"{job.out}: holds a model already; name a new folder, or add --overwrite")
    read_config(job.out)
    ours = {CONFIG, WEIGHTS, "encoder.onnx", "generator.onnx", "facts.onnx", "answers.onnx"}
    if others := sorted({path.name for path in out.iterdir()} - ours):
        raise UsageError(f"{job.out}: also holds {others[0]}, which --overwrite would delete; move it first")
