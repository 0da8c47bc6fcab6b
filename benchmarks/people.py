"""Check that a person is only ever "person", on every photo that has one and on a crop of their head.

Usage: people.py SPLIT.jsonl.gz... [--sheet FILE.png]

A suspect is a thing of another name whose box is much the same as an annotated person's, or which fills a
quarter of a crop. Many are innocent (a bed under a sleeper, a hat), so the sheet shows them.
"""

import argparse
from collections import Counter
from pathlib import Path

from sheets import draw_sheet

from cgvqg.datasets import read_dataset
from cgvqg.images import Photo, read_photo
from cgvqg.scene.geometry import Box
from cgvqg.scene.reader import SceneReader
from cgvqg.vision.detector import PHOTO_SIZE

LEAST_HEAD = 28  # pixels


def head_of(photo, box):
    """The top of an upright person's box, as wide as it is tall."""
    width, height = photo.pixels.size
    side = min(box.width * width, box.height * height / 2)
    if side < LEAST_HEAD or box.is_cut("top"):
        return None
    left, top = box.x * width - side / 2, box.top * height
    crop = photo.pixels.crop((left, top, left + side, top + side))
    return Photo(crop, *crop.size)


def suspects(reader, example):
    """(what was looked at, the picture, its suspects) for the photo and for the crop."""
    people = [Box(*each.box) for each in example.objects or [] if each.label == "person"]
    if not (people and example.photo):
        return
    others = {each.label for each in example.objects}
    photo = read_photo(example.photo, at_least=PHOTO_SIZE)

    def strangers(picture):
        things = reader.read(picture).things
        return [x for x in things if not any(name.label in others for name in x.name.lineage)]

    yield "photos", photo, [x for x in strangers(photo) if any(x.box.overlap(box) > 0.6 for box in people)]
    if head := head_of(photo, max(people, key=lambda box: box.area)):
        yield "heads", head, [x for x in strangers(head) if x.box.area > 0.25]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("splits", nargs="+", type=Path)
    parser.add_argument("--sheet", default="suspects.png")
    arguments = parser.parse_args()
    reader, seen, found = SceneReader(threads=1), Counter(), []
    for split in arguments.splits:
        for example in read_dataset(split):
            for kind, picture, things in suspects(reader, example):
                seen[kind] += 1
                found += [(picture, thing) for thing in things]
                seen.update(f"{kind}: {thing.name.lineage[-1].word}" for thing in things)
    print(*(f"{name}: {count:,}" for name, count in sorted(seen.items())), sep="\n")
    found.sort(key=lambda each: (not each[1].name.is_a("animal"), -each[1].confidence))
    tiles = [(photo.pixels, x.box, f"{x.name.word} {x.confidence:.2f}") for photo, x in found[:80]]
    draw_sheet(tiles, arguments.sheet, columns=10, side=150)


if __name__ == "__main__":
    main()
