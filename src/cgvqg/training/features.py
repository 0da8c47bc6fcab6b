"""Turn a data set's photos into regions, with the code that asking uses, and cache them."""

import hashlib
import json
import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import cached_property

import numpy as np

from cgvqg.arrays import Array
from cgvqg.datasets.examples import Example
from cgvqg.errors import PhotoError
from cgvqg.images import Photo, read_photo
from cgvqg.machine import cache_folder, cores
from cgvqg.questions.model import regions_of
from cgvqg.results.rows import DetectedObject
from cgvqg.scene.reader import SceneReader, row_objects, tables_digest
from cgvqg.scene.vocabulary import bundled_vocabulary
from cgvqg.vision import detector, dino, siglip
from cgvqg.vision.checkpoints import Folder
from cgvqg.vision.graph_cache import GRAPH_VERSION
from cgvqg.vision.regions import Regions, fractions, main_objects, with_whole_photo

CHUNK = 64  # photos between commits to the cache: the most that an interruption loses


class FeatureSource(ABC):
    """One way to describe a photo. Its methods are called from several threads, and raise PhotoError."""

    name: str  # stored in model folders, which open only under the same one
    width: int
    photo_size: tuple[int, int]
    labels: Sequence[str] = ()  # of its objects, beyond COCO's
    reads_photos = True  # if so, its features are worth caching
    uncovered = "about an image with no photo, which this preset needs"

    @property
    def cache_name(self) -> str:
        return f"{self.name}-graphs-{GRAPH_VERSION}"

    def covers(self, example: Example) -> bool:
        """Whether it can say what the image looks like."""
        return example.photo is not None

    @abstractmethod
    def look(self, photo: Photo) -> tuple[list[DetectedObject], Regions]:
        """The objects that it finds in a photo, and the regions that the network reads."""

    def regions(self, example: Example) -> Regions:
        if example.photo is None:
            raise PhotoError(f"{example.key}: has no photo")
        return self.look(read_photo(example.photo, at_least=self.photo_size))[1]


class DinoFeatures(FeatureSource):
    """The data set's boxes, or else the detector's, with DINOv2's appearance."""

    name = "detr-192-dinov2-14-1"
    width = dino.WIDTH
    photo_size = detector.PHOTO_SIZE

    def __init__(self, device: str = "cpu", threads: int | None = 1, folder: Folder = None) -> None:
        self._options = device, threads, folder

    @cached_property
    def _detector(self) -> detector.Detector:
        return detector.Detector(*self._options)

    @cached_property
    def _appearance(self) -> dino.Dino:
        return dino.Dino(*self._options)

    def look(self, photo: Photo) -> tuple[list[DetectedObject], Regions]:
        found = self._detector.detect(photo)
        boxes = fractions(found, photo.width, photo.height)
        return found, self._describe(photo, [each.label for each in found], boxes)

    def regions(self, example: Example) -> Regions:
        if example.objects is None:
            return super().regions(example)
        photo = read_photo(example.photo, at_least=self.photo_size) if example.photo else None
        boxes = np.reshape([each.box for each in example.objects], (-1, 4))
        return self._describe(photo, [each.label for each in example.objects], boxes)

    def _describe(self, photo: Photo | None, labels: list[str], boxes: Array) -> Regions:
        labels, boxes = with_whole_photo(labels, boxes, main_objects(labels, boxes))
        return Regions(labels, boxes, self._appearance.describe(photo, boxes) if photo else None)


class SceneFeatures(DinoFeatures):
    """The scene that asking reads, with SigLIP's appearance, or DINOv2's for a model that began with it."""

    def __init__(self, folder: Folder = None, reads_dino: bool = False) -> None:
        super().__init__(folder=folder)
        self._reads_dino = reads_dino
        if not reads_dino:
            self.name, self.width = "detr-192-siglip2-14-1", siglip.WIDTH

    @property
    def cache_name(self) -> str:
        return f"{super().cache_name}-{tables_digest(bundled_vocabulary())}"

    @cached_property
    def _reader(self) -> SceneReader:
        return SceneReader(*self._options)

    def look(
        self, photo: Photo, given: list[DetectedObject] | None = None
    ) -> tuple[list[DetectedObject], Regions]:
        scene = self._reader.read(photo, given)
        describe = self._appearance.describe if self._reads_dino else None
        return row_objects(scene, photo), regions_of(scene, photo, describe)[1]

    def regions(self, example: Example) -> Regions:
        if example.objects is None or example.photo is None:
            return super().regions(example)
        photo = read_photo(example.photo, at_least=self.photo_size)
        boxes = np.reshape([each.box for each in example.objects], (-1, 4)) * (
            (photo.width, photo.height) * 2
        )
        corners = boxes.round().astype(int).tolist()
        given = [
            DetectedObject(x.label, 1, tuple(box)) for x, box in zip(example.objects, corners, strict=True)
        ]
        return self.look(photo, given)[1]


def cached_regions(examples: Sequence[Example], source: FeatureSource) -> Iterator[Regions | PhotoError]:
    """Each example's regions, in order. The cache is keyed by a photo's bytes, so it may move or change."""

    def extract(example: Example) -> Regions | PhotoError:
        try:
            return source.regions(example)
        except PhotoError as error:
            return error

    if not source.reads_photos:
        yield from map(extract, examples)
        return
    path = cache_folder() / "features" / f"{source.cache_name}.sqlite"
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path, timeout=600)) as cache, ThreadPoolExecutor(cores()) as pool:
        cache.execute("CREATE TABLE IF NOT EXISTS regions (key BLOB PRIMARY KEY, labels, boxes, appearance)")
        for start in range(0, len(examples), CHUNK):
            chunk = examples[start : start + CHUNK]
            keys = [_key(example) for example in chunk]
            known = {key: regions for key in keys if key and (regions := _fetch(cache, key))}
            missing = {key: each for key, each in zip(keys, chunk, strict=True) if key and key not in known}
            made = dict(zip(missing, pool.map(extract, missing.values()), strict=True))
            with cache:
                for key, result in made.items():
                    if isinstance(result, Regions):
                        _store(cache, key, result)
            found = known | made
            yield from (found[key] if key else extract(each) for key, each in zip(keys, chunk, strict=True))


def _key(example: Example) -> bytes | None:
    if example.photo is None:
        return None
    try:
        with example.photo.open("rb") as file:
            return hashlib.file_digest(file, lambda: hashlib.sha256(repr(example.objects).encode())).digest()
    except OSError:
        return None  # reading it as a photo will name the cause


def _store(cache: sqlite3.Connection, key: bytes, regions: Regions) -> None:
    arrays = np.asarray(regions.boxes, np.float64), np.asarray(regions.appearance, np.float16)
    row = key, json.dumps(regions.labels), *(array.tobytes() for array in arrays)
    cache.execute("INSERT OR REPLACE INTO regions VALUES (?, ?, ?, ?)", row)


def _fetch(cache: sqlite3.Connection, key: bytes) -> Regions | None:
    row = cache.execute("SELECT labels, boxes, appearance FROM regions WHERE key = ?", [key]).fetchone()
    if row is None:
        return None
    boxes = np.frombuffer(row[1], np.float64).reshape(-1, 4)
    return Regions(json.loads(row[0]), boxes, np.frombuffer(row[2], np.float16).reshape(len(boxes), -1))
