"""Users' own boxes, from a COCO file, in place of the detector's."""

import hashlib
import os
from collections import defaultdict
from pathlib import Path, PureWindowsPath

from cgvqg.datasets.coco import CocoImage, read_coco
from cgvqg.datasets.finder import Ending, endings
from cgvqg.errors import CgvqgError, PhotoError
from cgvqg.results.rows import DetectedObject


class GivenBoxes:
    def __init__(self, source: Path, images: list[CocoImage], fingerprint: str) -> None:
        self.fingerprint = fingerprint  # of the file's content, so that a resumed run notices a change
        self._source = source.absolute()
        self._by_ending: dict[Ending, list[CocoImage]] = defaultdict(list)
        for image in images:
            for ending in endings(image.file_name):
                self._by_ending[ending].append(image)

    def for_photo(self, path: Path | str, width: int, height: int) -> list[DetectedObject]:
        """The photo's objects, best first, scaled to its upright size. Raises PhotoError."""
        image = self._listed(Path(path).absolute())
        if width != height and (image.width, image.height) == (height, width):
            raise PhotoError(
                f"{path}: it is {width}x{height} when upright, but {self._source} has it on its side"
            )
        across, down = width / (image.width or width), height / (image.height or height)
        objects = []
        for found in image.objects:
            left, right = (round(min(max(x * across, 0), width)) for x in found.box[0::2])
            top, bottom = (round(min(max(y * down, 0), height)) for y in found.box[1::2])
            if left < right and top < bottom:
                objects.append(DetectedObject(found.label, found.score, (left, top, right, bottom)))
        return sorted(objects, key=lambda found: -found.score)

    def _listed(self, photo: Path) -> CocoImage:
        """The entry whose file_name shares the longest ending with the photo's path."""
        for ending in endings(str(photo)):
            fits: dict[bool, list[CocoImage]] = defaultdict(list)
            for image in self._by_ending.get(ending, []):
                listed = PureWindowsPath(image.file_name)
                if len(ending) == len(listed.parts) or not self._is_another_photo(image, photo):
                    fits[listed.name == photo.name].append(image)
            if fits:
                best, *others = fits[max(fits)]
                if others:
                    raise PhotoError(f"{photo}: {self._source} lists several photos of this name")
                return best
        raise PhotoError(f"{photo}: {self._source} does not list this photo")

    def _is_another_photo(self, image: CocoImage, photo: Path) -> bool:
        """Whether "cats/1.jpg" is a file of its own, and not a former place of "dogs/1.jpg"."""
        places = [
            folder / image.file_name.replace("\\", "/") for folder in (self._source.parent, *photo.parents)
        ]
        return any(os.path.isfile(place) and not place.samefile(photo) for place in places)  # noqa: PTH113


def read_boxes(path: Path | str) -> GivenBoxes:
    path = Path(path)
    images = read_coco(path)
    boxes = [found.box for image in images for found in image.objects]
    if boxes and all(max(box) <= 1.01 for box in boxes):
        raise CgvqgError(f"{path}: its boxes are fractions of the photo, but COCO JSON counts in pixels")
    with path.open("rb") as file:
        return GivenBoxes(path, images, hashlib.file_digest(file, "sha256").hexdigest()[:12])
