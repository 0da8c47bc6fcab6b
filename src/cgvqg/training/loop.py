"""The training loop that every preset shares. Accelerate places it on a GPU or on several processes."""

import math
import sys
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from accelerate import Accelerator
from accelerate.utils import send_to_device
from safetensors.torch import load, save_file
from torch import nn
from tqdm import tqdm

from cgvqg.files import written_whole
from cgvqg.training.batches import batch_order, make_batch
from cgvqg.training.corpus import Corpus
from cgvqg.training.presets import Preset

CHECKPOINT_SECONDS = 60
WARM_UP_SHARE = 0.04


@dataclass
class Trainer:
    network: nn.Module  # maps a Batch to its summed losses, by name
    preset: Preset
    categories: int
    seed: int
    checkpoint: Path
    accelerator: Accelerator

    def fit(self, train: Corpus, validation: Corpus | None, max_steps: int | None = None) -> int:
        """Go on from the checkpoint, if any, and return the epochs of the whole run.

        Each step seeds itself, so a resumed run is the same.
        """
        preset, accelerator = self.preset, self.accelerator
        size = min(preset.batch_size, max(len(train) // 100, 4)) * accelerator.num_processes
        per_epoch = len(batch_order(train, size, np.random.default_rng(0)))
        epochs = max(preset.epochs, math.ceil(preset.least_steps / per_epoch))
        steps = min(per_epoch * epochs, max_steps or sys.maxsize)
        peak_rate = preset.learning_rate * min(size / preset.batch_size, 1) ** 0.5

        self.network.to(accelerator.device)
        optimizer = self._optimizer()
        first = self._resume(optimizer)
        network = accelerator.prepare(self.network)
        saved_at = time.monotonic()
        loss_sum, questions = 0.0, 0
        hidden = None if accelerator.is_main_process else True
        for step in tqdm(range(first, steps), "training", steps, initial=first, unit="step", disable=hidden):
            epoch, index = divmod(step, per_epoch)
            if index == 0 or step == first:
                batches = batch_order(train, size, np.random.default_rng([self.seed, epoch]))
            random = np.random.default_rng([self.seed, step, accelerator.process_index])
            torch.manual_seed(int(random.integers(2**62)))
            share = np.array_split(batches[index], accelerator.num_processes)[accelerator.process_index]
            images = share if len(share) else batches[index]
            batch = make_batch(
                train, images, self.categories, preset.sampled_categories, random, preset.disturb
            )

            for group in optimizer.param_groups:
                group["lr"] = group["share"] * peak_rate * _schedule(step, steps)
            network.train()
            loss = torch.stack([*network(send_to_device(batch, accelerator.device)).values()]).sum()
            accelerator.backward(loss / len(batch.words))
            nn.utils.clip_grad_norm_(network.parameters(), 5.0)
            optimizer.step()
            optimizer.zero_grad()
            loss_sum, questions = loss_sum + loss.item(), questions + len(batch.words)

            if (index + 1 == per_epoch or step + 1 == steps) and accelerator.is_main_process:
                line = f"epoch {epoch + 1}: loss {loss_sum / questions:.3f} a question"
                if validation:
                    line += "; val " + ", ".join(f"{k} {v:.3f}" for k, v in self.losses(validation).items())
                tqdm.write(line, file=sys.stderr)
                loss_sum, questions = 0.0, 0
            if time.monotonic() - saved_at > CHECKPOINT_SECONDS or step + 1 == steps:
                self._save(optimizer, step + 1)
                saved_at = time.monotonic()
        return epochs

    @torch.no_grad()
    def losses(self, corpus: Corpus) -> dict[str, float]:
        """Each loss, for an average question of `corpus`."""
        self.network.eval()
        totals: Counter[str] = Counter()
        for images in batch_order(corpus, 32, np.random.default_rng(0)):
            batch = send_to_device(
                make_batch(corpus, images, self.categories, 0, None), self.accelerator.device
            )
            totals.update({name: loss.item() for name, loss in self.network(batch).items()})
        return {name: total / len(corpus.tables["categories"]) for name, total in totals.items()}

    def _optimizer(self) -> torch.optim.AdamW:
        groups: dict[tuple[float, float], list[nn.Parameter]] = {}
        for name, parameter in self.network.named_parameters():
            share = self.preset.encoder_rate if name.startswith("encoder.") else 1.0
            groups.setdefault((share, self.preset.weight_decay * (parameter.ndim > 1)), []).append(parameter)
        settings = [{"params": each, "share": key[0], "weight_decay": key[1]} for key, each in groups.items()]
        return torch.optim.AdamW(settings, betas=(0.9, 0.98), fused=True)

    def _save(self, optimizer: torch.optim.Optimizer, step: int) -> None:
        # Accelerate's own checkpoints are pickles.
        if not self.accelerator.is_local_main_process:
            return
        tensors = {f"network/{name}": value for name, value in self.network.state_dict().items()}
        for number, state in optimizer.state_dict()["state"].items():
            tensors |= {f"optimizer/{number}/{name}": value for name, value in state.items()}
        tensors = {name: value.cpu().clone() for name, value in tensors.items()}
        with written_whole(self.checkpoint) as draft:
            save_file({**tensors, "step": torch.tensor(step)}, draft)

    def _resume(self, optimizer: torch.optim.Optimizer) -> int:
        """Load the checkpoint, if there is one, and return the step to go on from."""
        if not self.checkpoint.exists():
            return 0
        tensors = load(
            self.checkpoint.read_bytes()
        )  # not mapped, since Windows would not then let it be replaced
        step = int(tensors.pop("step"))
        weights, state = {}, optimizer.state_dict()
        for key, value in tensors.items():
            match key.split("/"):
                case ["network", name]:
                    weights[name] = value
                case ["optimizer", number, name]:
                    state["state"].setdefault(int(number), {})[name] = value
        self.network.load_state_dict(weights)
        optimizer.load_state_dict(state)
        print(f"resuming at step {step}", file=sys.stderr)
        return step


def _schedule(step: int, steps: int) -> float:
    """A linear warm-up, then a cosine to zero."""
    return min(1, (step + 1) / (WARM_UP_SHARE * steps)) * (1 + math.cos(math.pi * step / steps)) / 2
