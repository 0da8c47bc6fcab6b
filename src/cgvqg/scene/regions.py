"""The parts of a photo that names and aspects are read from, each compared with every text."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from cgvqg.arrays import Array
from cgvqg.images import Photo
from cgvqg.scene.geometry import Box
from cgvqg.vision.boxes import patch_shares
from cgvqg.vision.hues import HUES, hue_shares
from cgvqg.vision.proposals import Proposal, proposals
from cgvqg.vision.siglip import GRID, ImageTower, Patches

WHOLE = Box(0, 0, 1, 1)
THUMBNAIL = 320 * 320  # pixels. In a smaller photo, a small thing is a blur.
COVERED = 0.85  # how much of a patch's weight goes where another thing is in the way


class Region(NamedTuple):
    part: str  # as an aspect's `region` names it
    box: Box = WHOLE


SCENE = Region("scene")


class Look(NamedTuple):
    vector: Array
    cosines: Array  # by row of the embeddings


class Looks:
    """Regions are pooled when first needed. Several at once cost little more than one."""

    def __init__(self, photo: Photo, tower: ImageTower, texts: Array) -> None:
        self._photo, self._tower, self._texts = photo, tower, texts
        self._patches = tower.encode(photo.pixels)
        self._aspect_ratio, self._hues = photo.width / photo.height, hue_shares(photo, GRID)
        self.is_thumbnail = photo.width * photo.height < THUMBNAIL
        self._seen = {SCENE: self._whole(self._patches)}
        self.mind([])

    def mind(self, boxes: Sequence[Box]) -> None:
        """Name the boxes of the things that may be in each other's way, before any region is looked at."""
        self._boxes, self._covers = boxes, patch_shares(np.reshape(boxes, (-1, 4)), GRID)

    def __getitem__(self, region: Region) -> Look:
        self.prepare([region])
        return self._seen[region]

    def prepare(self, regions: Iterable[Region]) -> None:
        if new := [each for each in dict.fromkeys(regions) if each not in self._seen]:
            seen = self._patches.pool(np.array([self._shares(region) for region in new]), self._texts)
            self._seen |= zip(new, map(Look, *seen), strict=True)

    def close_up(self, box: Box) -> Array:
        """The cosines of a crop around the box. It shows more than its few patches, but costs a pass."""
        if (region := Region("close-up", box)) not in self._seen:
            pixels = self._photo.pixels
            corners = np.clip(box.part(-0.4, -0.4, 1.4, 1.4), 0, 1) * (pixels.size * 2)
            crop = pixels.crop((*np.floor(corners[:2]).tolist(), *np.ceil(corners[2:]).tolist()))
            self._seen[region] = self._whole(self._tower.encode(crop))
        return self._seen[region].cosines

    def proposals(self) -> list[Proposal]:
        return proposals(self._patches)

    def hues(self, region: Region) -> dict[str, float]:
        shares = self._shares(region) + 1e-9
        return dict(zip(HUES, np.average(self._hues, axis=0, weights=shares).tolist(), strict=True))

    def _whole(self, patches: Patches) -> Look:
        return Look(*(rows[0] for rows in patches.whole(self._texts)))

    def _shares(self, region: Region) -> Array:
        box = region.box
        # A head is about as tall as half the body is wide, unless the photo shows little else.
        head = min(max(0.55 * box.width * self._aspect_ratio / max(box.height, 1e-6), 0.2), 0.6)
        in_the_way = [each.area < 0.7 * box.area for each in self._boxes]
        match region.part:
            case "head":
                box = box.part(0.15, 0, 0.85, head)
            case "torso":
                box = box.part(0.15, 0.8 * head, 0.85, min(0.8 * head + 0.35, 1))
            case "legs":
                box = box.part(0.2, 0.58, 0.8, 0.85)
            case "behind":
                around = Box(box.left - 0.25, box.top - 0.15, box.right + 0.25, box.top + 0.5 * box.height)
                outside = np.subtract(*patch_shares(np.array([around, box]), GRID)).clip(0)
                return np.asarray(outside * (1 - self._covers.max(axis=0, initial=0)))
            case "sky":
                box = Box(0, 0, 1, 0.25)
            case "middle":
                box = Box(0, 0.3, 1, 0.7)
            case "ground":
                box = Box(0, 0.75, 1, 1)
            case "cell":
                in_the_way = [False] * len(in_the_way)
        covered = self._covers[np.array(in_the_way, bool)].max(axis=0, initial=0)
        return np.asarray(patch_shares(np.array([box]), GRID)[0] * (1 - COVERED * covered))
