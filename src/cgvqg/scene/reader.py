"""From a photo to its scene."""

import hashlib
import math
from collections.abc import Sequence

from cgvqg.images import Photo
from cgvqg.results.rows import DetectedObject
from cgvqg.scene.aspects import ASPECTS
from cgvqg.scene.calibration import PROBES, WEIGHTS
from cgvqg.scene.detecting import box_of, detections
from cgvqg.scene.embeddings import Embeddings
from cgvqg.scene.finding import BANDS, MOST_EXAMINED, Finder, examined
from cgvqg.scene.geometry import Box
from cgvqg.scene.naming import Namer
from cgvqg.scene.own_names import label_name
from cgvqg.scene.regions import Looks, Region
from cgvqg.scene.things import Detection, Scene, Thing
from cgvqg.scene.vocabulary import VOCABULARY, Vocabulary, bundled_vocabulary
from cgvqg.vision.checkpoints import Folder
from cgvqg.vision.detector import Detector
from cgvqg.vision.siglip import ImageTower
from cgvqg.vision.tones import tones


class SceneReader:
    """Safe to call from several threads."""

    def __init__(
        self,
        device: str = "cpu",
        threads: int | None = None,
        vision: Folder = None,
        vocabulary: Vocabulary | None = None,
    ) -> None:
        self.vocabulary = vocabulary or bundled_vocabulary()
        self._detector = Detector(device, threads, vision)
        self._tower = ImageTower(device, threads, vision)
        self.namer = Namer(self.vocabulary, Embeddings(self.vocabulary, vision))

    def read(self, photo: Photo, objects: Sequence[DetectedObject] | None = None) -> Scene:
        """`objects` are taken as they are, in place of any search."""
        shades = tones(photo)
        if objects is not None:
            given = [self._given(each, photo) for each in objects]
            looks = Looks(photo, self._tower, self.namer.embeddings.matrix)
            _prepare(looks, [thing.box for thing in given], [thing.box for thing in given])
            return Scene(looks, self.namer, shades, given, None, Finder(self.namer, looks, []).surroundings())
        finder, looks, _ = self.finder(photo)
        if shades.blank:
            return Scene(looks, self.namer, shades, [])
        things, subject, doubts = finder.things()
        return Scene(looks, self.namer, shades, things, subject, finder.surroundings(), doubts)

    def finder(self, photo: Photo) -> tuple[Finder, Looks, list[Detection]]:
        """Also the detections that are worth a look."""
        looks = Looks(photo, self._tower, self.namer.embeddings.matrix)
        found = detections(photo, looks.proposals(), self._detector, self.vocabulary)
        worth_a_look = examined(found)
        in_the_way = [each.box for each in worth_a_look if each.score > 0.9]
        _prepare(looks, [each.box for each in worth_a_look], in_the_way)
        return Finder(self.namer, looks, found), looks, worth_a_look

    def _given(self, given: DetectedObject, photo: Photo) -> Thing:
        name = label_name(given.label, self.vocabulary)
        return Thing(dict.fromkeys(name.lineage, given.score), box_of(given, photo), given.label, given.label)


def _prepare(looks: Looks, boxes: list[Box], in_the_way: list[Box]) -> None:
    looks.mind(in_the_way)
    looks.prepare([*BANDS, *(Region("box", box) for box in boxes[:MOST_EXAMINED])])


def tables_digest(vocabulary: Vocabulary) -> str:
    """Changes with the tables, and with a user's own names."""
    digest = hashlib.sha256()
    for path in VOCABULARY, ASPECTS, WEIGHTS:
        digest.update(path.read_text("utf-8").encode())  # as text, so that Git's line ends do not count
    digest.update(PROBES.read_bytes())
    own = [name for name in vocabulary.names if name not in bundled_vocabulary().index]
    digest.update(ascii([[kind.word for kind in name.lineage] for name in own]).encode())
    return digest.hexdigest()[:6]


def row_objects(scene: Scene, photo: Photo) -> list[DetectedObject]:
    def pixels(box: Box) -> tuple[int, int, int, int]:
        sizes = (photo.width, photo.height) * 2
        left, top, right, bottom = (round(x * size, 3) for x, size in zip(box, sizes, strict=True))
        return math.floor(left), math.floor(top), math.ceil(right), math.ceil(bottom)

    return [DetectedObject(x.name.label, round(x.confidence, 3), pixels(x.box)) for x in scene.things]
