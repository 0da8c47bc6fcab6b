"""How many altered copies a split keeps with their photo, and how many distinct photos it joins.

    python benchmarks/near_copies.py FOLDER [--copies 200]

FOLDER holds distinct photos.
"""

import argparse
import tempfile
from pathlib import Path

from PIL import Image, ImageEnhance, ImageOps

from cgvqg.exports.near_copies import near_copies


def trimmed(image: Image.Image, left: float, top: float, right: float, bottom: float) -> Image.Image:
    width, height = image.size
    return image.crop((left * width, top * height, (1 - right) * width, (1 - bottom) * height))


CHANGES = {
    "half the size, at JPEG quality 60": lambda image: image.reduce(2),
    "30% brighter": lambda image: ImageEnhance.Brightness(image).enhance(1.3),
    "in gray": ImageOps.grayscale,
    "mirrored": ImageOps.mirror,
    "10% trimmed from each side": lambda image: trimmed(image, 0.1, 0.1, 0.1, 0.1),
    "5% trimmed from one side": lambda image: trimmed(image, 0.05, 0, 0, 0),
    "10% trimmed from one side": lambda image: trimmed(image, 0.1, 0, 0, 0),
    "20% trimmed from one side": lambda image: trimmed(image, 0.2, 0, 0, 0),
    "turned by 3 degrees": lambda image: image.rotate(3, Image.Resampling.BILINEAR),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--copies", type=int, default=200)
    arguments = parser.parse_args()
    photos = sorted(arguments.folder.glob("*.jpg"))
    joined = sum(first != number for number, first in enumerate(near_copies(photos)))
    print(
        f"{joined} of {len(photos):,} photos were joined to another.\n\n| copy | kept together |\n|---|---|"
    )
    for name, change in CHANGES.items():
        with tempfile.TemporaryDirectory() as scratch:
            copies = [Path(scratch, photo.name) for photo in photos[: arguments.copies]]
            for photo, copy in zip(photos, copies, strict=False):
                change(Image.open(photo).convert("RGB")).save(copy, quality=60)
            firsts = near_copies(photos + copies)
        together = sum(firsts[number] == firsts[len(photos) + number] for number in range(len(copies)))
        print(f"| {name} | {together / len(copies):.0%} |", flush=True)


if __name__ == "__main__":
    main()
