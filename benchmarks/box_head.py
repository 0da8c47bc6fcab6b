"""Train the box head on the image tower's patches, and write vision/box_head.safetensors.

Usage: box_head.py TRAIN.jsonl.gz SCRATCH [--steps 2800]

The photos' annotated boxes teach it. SCRATCH keeps the features, 0.6 MB a photo, for a second run.
After a change to the tower, its merging or its ranges, run it with an empty SCRATCH, and raise GRAPH_VERSION.
"""

import argparse
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import load_file, save_file
from torch import nn
from torch.nn import functional
from torchvision.ops import box_iou, generalized_box_iou_loss
from tqdm import tqdm, trange

from cgvqg.datasets import read_dataset
from cgvqg.images import read_photo
from cgvqg.runtime import Session
from cgvqg.vision import siglip
from cgvqg.vision.box_head_graph import BLOCKS, LARGEST_INPUT, SLOPES, attention_bias
from cgvqg.vision.checkpoints import IMAGE_TOWER
from cgvqg.vision.labels import LABELS
from cgvqg.vision.proposals import CENTRES
from cgvqg.vision.siglip_graph import TAPS, tower_layers

WIDTH, BATCH, RATE, DROPOUT = 192, 16, 0.003, 0.15
INPUTS = (len(TAPS) + 1) * siglip.WIDTH
STEP = LARGEST_INPUT / 127
PLACES, BIAS = torch.tensor(CENTRES), torch.tensor(attention_bias())


class Block(nn.Module):
    def __init__(self):
        super().__init__()
        self.norm1, self.norm2 = nn.LayerNorm(WIDTH), nn.LayerNorm(WIDTH)
        self.qkv, self.out = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.fc1, self.fc2 = nn.Linear(WIDTH, 2 * WIDTH), nn.Linear(2 * WIDTH, WIDTH)

    def forward(self, x):
        parts = self.qkv(self.norm1(x)).unflatten(-1, (3, len(SLOPES), -1)).permute(2, 0, 3, 1, 4)
        x = x + self.out(functional.scaled_dot_product_attention(*parts, BIAS).transpose(1, 2).flatten(2))
        return x + self.fc2(self.fc1(self.norm2(x)).relu())


class Head(nn.Module):
    """The twin of vision/box_head_graph.py."""

    DIRECT = 0.3  # the scale of the labels' shortcut from the last layer

    def __init__(self):
        super().__init__()
        self.read, self.place = nn.Linear(INPUTS, WIDTH), nn.Linear(16, WIDTH)
        self.blocks, self.norm = nn.Sequential(*(Block() for _ in range(BLOCKS))), nn.LayerNorm(WIDTH)
        self.out, self.direct = nn.Linear(WIDTH, len(LABELS) + 5), nn.Linear(siglip.WIDTH, len(LABELS), False)
        for each in self.out.weight, self.out.bias, self.direct.weight:
            nn.init.zeros_(each)
        self.out.bias.data[: len(LABELS)] = -7
        angles = (PLACES[:, :, None] * torch.pi * torch.tensor([1, 2, 4, 8])).flatten(1)
        self.waves = 2 * torch.cat([angles.sin(), angles.cos()], 1)

    def forward(self, layers):
        x = self.out(self.norm(self.blocks(self.read(layers) + self.place(self.waves))))
        logits, fit, shift, size = x.split([len(LABELS), 1, 2, 2], -1)
        centre, half = PLACES + 0.1 * shift, (size - 2).exp()
        logits = logits + self.DIRECT * self.direct(layers[..., -siglip.WIDTH :])
        return logits, fit, torch.cat([centre - half, centre + half], -1)

    @torch.no_grad()
    def save(self, mean, deviation):
        weights, count = self.state_dict(), len(LABELS)
        weights["places"] = self.place(self.waves)
        weights["direct.weight"] = self.DIRECT * self.direct.weight
        weights["direct.bias"] = torch.zeros(count)
        for part in "weight", "bias":
            # A box's predicted fit only helps the training.
            labels, _, boxes = weights.pop(f"out.{part}").split([count, 1, 4])
            weights |= {f"labels.{part}": labels, f"boxes.{part}": boxes}
            del weights[f"place.{part}"]
        arrays = {name: each.half().numpy() for name, each in weights.items()}
        arrays |= {"mean": mean.reshape(-1, siglip.WIDTH), "deviation": deviation.reshape(-1, siglip.WIDTH)}
        save_file(arrays, siglip.BOX_HEAD)


@torch.no_grad()
def assigned(logits, boxes, true_boxes, labels):
    """SimOTA (Ge et al. 2021): a thing takes the patches that predict it best, more if they do well."""
    centre = (true_boxes[:, :2] + true_boxes[:, 2:]) / 2
    half = ((true_boxes[:, 2:] - true_boxes[:, :2]) / 2).clamp(min=0.75 / siglip.GRID)
    away, overlap = ((PLACES - centre[:, None]).abs() / half[:, None]).amax(-1), box_iou(true_boxes, boxes)
    gain = 0.5 * functional.logsigmoid(logits[:, labels].T) + 3 * (overlap + 0.02).log()
    gain = gain - away - 1e4 * (away > 1)
    count = (overlap * (away <= 1)).topk(10).values.sum(1, keepdim=True).clamp(min=1).long()
    taken = gain >= gain.topk(10).values.gather(1, count - 1)
    patches = taken.any(0).nonzero()[:, 0]
    owners = (gain - 1e5 * ~taken)[:, patches].argmax(0)
    return taken, patches, owners, overlap[owners, patches]


def loss(outputs, truths):
    total, count = 0, 0
    for logits, fit, boxes, (true_boxes, labels) in zip(*outputs, truths, strict=True):
        taken, patches, owners, overlaps = assigned(logits, boxes, true_boxes, labels)
        target, (things, places) = torch.zeros_like(logits), taken.nonzero().T
        target[places, labels[things]] = 1
        for predicted, true in (logits, target), (fit[patches, 0], overlaps):
            total += functional.binary_cross_entropy_with_logits(predicted, true, reduction="sum")
        total += 4 * generalized_box_iou_loss(boxes[patches], true_boxes[owners], "sum")
        count += len(patches)
    return total / count


@torch.no_grad()
def muon(matrix, momentum, rate):
    """Jordan et al. 2024. `torch.optim.Muon` works in bfloat16, which most CPUs only emulate."""
    momentum.lerp_(matrix.grad, 0.08)
    is_tall, x = len(matrix) > len(matrix.T), matrix.grad.lerp(momentum, 0.92)
    x = (x.T if is_tall else x) / (x.norm() + 1e-7)
    for _ in range(5):
        gram = x @ x.T
        x = 3.4445 * x + (2.0315 * gram @ gram - 4.775 * gram) @ x
    matrix.mul_(1 - 0.1 * rate).sub_(x.T if is_tall else x, alpha=0.2 * rate * max(matrix.shape) ** 0.5)


def cached_features(examples, folder):
    """A file of standardized bytes for each photo, and the mean and deviation that they were taken by."""
    tower = Session(tower_layers(IMAGE_TOWER.read(), load_file(siglip.RANGES)).SerializeToString())

    def layers(example):
        return tower(pixels=siglip.tower_pixels(read_photo(example.photo).pixels))[0][0]

    sample = np.concatenate([layers(each) for each in examples[:48]])
    mean, deviation = sample.mean(axis=0), sample.std(axis=0)
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"{each.photo.stem}.npy" for each in examples]
    for example, path in zip(tqdm(examples, "features"), paths, strict=True):
        if not path.exists():
            np.save(
                path, ((layers(example) - mean) / deviation / STEP).round().clip(-127, 127).astype(np.int8)
            )
    return paths, mean, deviation


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("--steps", type=int, default=2800)
    arguments = parser.parse_args()
    examples = [each for each in read_dataset(arguments.data) if each.photo and each.objects]
    paths, mean, deviation = cached_features(examples, arguments.scratch)
    truths = [
        (
            torch.tensor([x.box for x in each.objects]),
            torch.tensor([LABELS.index(x.label) for x in each.objects]),
        )
        for each in examples
    ]

    torch.manual_seed(0)
    head, order = Head(), []
    matrices = [head.read.weight, *(each for each in head.blocks.parameters() if each.ndim == 2)]
    momenta = {each: torch.zeros_like(each) for each in matrices}
    adam = torch.optim.Adam([each for each in head.parameters() if each not in momenta], betas=(0.9, 0.98))
    for step in trange(arguments.steps):
        order = order if len(order) >= BATCH else torch.randperm(len(examples)).tolist()
        batch, order = order[:BATCH], order[BATCH:]
        layers = torch.tensor(np.stack([np.load(paths[i]) for i in batch])) * STEP
        layers *= (torch.rand(len(batch), 1, INPUTS) > DROPOUT) / (1 - DROPOUT)
        head.zero_grad()
        loss(head(layers), [truths[i] for i in batch]).backward()
        nn.utils.clip_grad_norm_(head.parameters(), 5)
        rate = adam.param_groups[0]["lr"] = RATE * min((step + 1) / 30, 1, (1 - step / arguments.steps) / 0.7)
        adam.step()
        for matrix, momentum in momenta.items():
            muon(matrix, momentum, rate)
    head.save(mean, deviation)


if __name__ == "__main__":
    main()
