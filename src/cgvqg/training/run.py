"""`cgvqg train` from end to end: read, prepare, fit, save."""

import sys
from contextlib import suppress
from datetime import timedelta
from itertools import chain
from pathlib import Path
from typing import Any

import msgspec
import torch
from accelerate import Accelerator, InitProcessGroupKwargs

from cgvqg.datasets import read_dataset, splits
from cgvqg.datasets.examples import Example
from cgvqg.errors import CgvqgError, PhotoError
from cgvqg.files import written_whole
from cgvqg.images.photo import digest_of
from cgvqg.questions.config import DIGITS, ModelConfig, Vocabulary, model_folder
from cgvqg.training.aspect_check import with_learned_aspects
from cgvqg.training.corpus import Corpus
from cgvqg.training.features import FeatureSource
from cgvqg.training.guided import GuidedCgvqg
from cgvqg.training.job import Job, Plan, check_destination, make_plan
from cgvqg.training.loop import Trainer
from cgvqg.training.network import Cgvqg
from cgvqg.training.paper.networks import Network, new_network
from cgvqg.training.preparation import prepare
from cgvqg.training.presets import Preset
from cgvqg.training.saving import load_weights, save_model
from cgvqg.training.workspace import fingerprint, share_checkpoint, workspace

VOCABULARY = "vocabulary.json"
PHOTOS = "photos.txt"
VALIDATION_IMAGES = 2000  # the validation losses only show progress, so a sample will do
REHEARSED_LESSONS = 40  # of the table in each batch, where the model only has to keep them
LONGEST_WAIT = timedelta(days=7)  # the other processes wait while one makes the features


def train(job: Job) -> None:
    plan = make_plan(job)
    accelerator = _accelerator()
    examples = _read(job, tell=accelerator.is_main_process)
    name = fingerprint(plan, chain(*examples.values()), accelerator.num_processes)

    with workspace(plan, name, accelerator) as work:
        with accelerator.local_main_process_first():
            if not (work / VOCABULARY).exists():
                prepare_run(work, examples, plan.preset, plan.source, plan.base)
        del examples
        fit_and_save(work, plan, accelerator)
        accelerator.wait_for_everyone()
    accelerator.end_training()


def prepare_run(
    work: Path,
    examples: dict[str, list[Example]],
    preset: Preset,
    source: FeatureSource,
    base: ModelConfig | None,
) -> None:
    vocabulary = prepare(work / "train", examples["train"], preset, source, base.vocabulary if base else None)
    if not len(Corpus(work / "train", source.width)):
        raise CgvqgError("no question is left to train on; the lines above say why")
    if "val" in examples:
        prepare(work / "val", examples["val"], preset, source, vocabulary, learn_words=False)
    photos = {example.photo for example in examples["train"] if example.photo}
    (work / PHOTOS).write_text(" ".join(sorted(filter(None, map(_short_digest, photos)))))
    with written_whole(work / VOCABULARY) as draft:  # last, since it marks the preparation as done
        draft.write_bytes(msgspec.json.encode(vocabulary))


def fit_and_save(work: Path, plan: Plan, accelerator: Accelerator) -> None:
    job = plan.job
    vocabulary = msgspec.json.decode((work / VOCABULARY).read_bytes(), type=Vocabulary)
    corpus = Corpus(work / "train", plan.source.width)
    validation = Corpus(work / "val", plan.source.width) if (work / "val").exists() else None
    network = _starting_network(plan, vocabulary, corpus)
    checkpoint = work / "checkpoint.safetensors"
    share_checkpoint(checkpoint, accelerator)
    trainer = Trainer(network, plan.preset, len(vocabulary.categories), job.seed, checkpoint, accelerator)
    epochs = trainer.fit(corpus, validation, job.max_steps)
    if not accelerator.is_main_process:
        return
    torch.manual_seed(job.seed)
    record = _record(plan, epochs) | {"val_losses": trainer.losses(validation) if validation else None}
    # So that `eval` can tell them from held-out ones. A tuned model has also seen its base's.
    inherited = plan.base.training.get("photos", []) if plan.base else []
    record["photos"] = sorted({*(work / PHOTOS).read_text().split(), *inherited})
    network.cpu().eval()
    if isinstance(network, GuidedCgvqg):
        network.calibrate(corpus)
        vocabulary = with_learned_aspects(network, vocabulary, corpus)
    check_destination(job)  # again, since hours may have passed
    saved = save_model(network, vocabulary, plan.source.name, record, job.out)
    print(f"saved {saved} in {job.out}", file=sys.stderr)


def _short_digest(photo: Path) -> str | None:
    with suppress(PhotoError):
        return digest_of(photo)[:DIGITS]
    return None


def _accelerator() -> Accelerator:
    cpu = not torch.cuda.is_available() and not torch.backends.mps.is_available()
    group = InitProcessGroupKwargs(backend=None, timeout=LONGEST_WAIT)  # None lets Accelerate choose
    return Accelerator(cpu=cpu, kwargs_handlers=[group])


def _read(job: Job, tell: bool = True) -> dict[str, list[Example]]:
    datasets = {"train": read_dataset(job.data, job.images, need_photos=not job.features)}
    if {"train", "val"} <= set(splits(job.data)):
        datasets["val"] = read_dataset(job.data, job.images, "val", need_photos=not job.features)
    if tell:
        print(*(dataset.report for dataset in datasets.values()), sep="\n", file=sys.stderr)
    limits = {"train": None, "val": VALIDATION_IMAGES}
    return {name: dataset.examples[: limits[name]] for name, dataset in datasets.items()}


def _starting_network(plan: Plan, vocabulary: Vocabulary, corpus: Corpus) -> Network:
    torch.manual_seed(plan.job.seed)
    shape = plan.preset.architecture
    network = (
        plan.visualbert.network(shape, vocabulary) if plan.visualbert else new_network(shape, vocabulary)
    )
    if isinstance(network, GuidedCgvqg) and plan.base:
        if plan.base.format == 1:
            network.zero_fact_layers()
        else:
            network.table_lessons = REHEARSED_LESSONS
    if plan.base:
        load_weights(network, model_folder(plan.job.init), partly=plan.base.format == 1)
    if isinstance(network, Cgvqg):
        network.count(corpus)
    return network


def _record(plan: Plan, epochs: int) -> dict[str, Any]:
    """How the model was made, for its config."""
    job, base = plan.job, plan.base
    record = {
        "preset": plan.name,
        "init": base and base.name,
        "seed": job.seed,
        "epochs": epochs,
        "only_aspects": job.only_aspects,
    }
    files = {"feature_files": [str(path.resolve()) for path in job.features]} if job.features else {}
    return {**record, **files}
