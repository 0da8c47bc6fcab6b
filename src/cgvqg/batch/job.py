"""What to ask of every photo, and the loaded models that ask it."""

import threading
import warnings
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import cgvqg
from cgvqg.errors import CgvqgError, PhotoError, UsageError
from cgvqg.files import printable
from cgvqg.results.rows import FORMAT, Meta, Result

if TYPE_CHECKING:
    from cgvqg.answers import Answerer
    from cgvqg.pipeline import Asker

Outcome = Result | PhotoError


@dataclass(frozen=True, slots=True)
class Job:
    """Plain values, so that it can be sent to another process or machine. Paths are absolute."""

    model: Path | None = None
    vision: Path | None = None
    device: str = "cpu"
    n: int | None = None
    categories: tuple[str, ...] | None = None
    threshold: float | None = None
    about: str | int | None = None
    objects: Path | None = None
    names: Path | None = None
    read: bool = False
    level: str | None = None
    answers: bool = True
    answerer: str | None = None
    answerer_model: str | None = None
    min_confidence: float | None = None

    @property
    def answers_locally(self) -> bool:
        return (self.answerer or "").lower() == "local"

    def load_asker(self, threads: int) -> "Asker":
        return cgvqg.load(
            self.model,
            device=self.device,
            threads=threads,
            vision=self.vision,
            names=self.names,
            read=self.read,
        )

    def load_answerer(self, threads: int | None = None) -> "Answerer":
        """The answerer that the job names, or else the local one."""
        return cgvqg.load_answerer(
            self.answerer or "local",
            model=self.answerer_model,
            min_confidence=self.min_confidence,
            threads=threads,
            vision=self.vision,
        )


class Worker:
    """One copy of the models. Any number of threads may decode photos; `slots` of them infer at once."""

    def __init__(self, job: Job, slots: int, threads: int) -> None:
        # Pillow's remarks on odd metadata name no file, and a photo that fails gets its own line.
        warnings.filterwarnings("ignore", module=r"PIL\.")
        self._job = job
        self._slots = threading.Semaphore(slots)
        self._boxes = None
        if job.objects:
            from cgvqg.datasets.boxes import read_boxes

            self._boxes = read_boxes(job.objects)
        self._asker = job.load_asker(threads)
        self._answerer = None
        self._settings()  # a wrong argument need not wait for the answerer to load
        if job.answerer:
            self._answerer = job.load_answerer(threads)
        self._meta = Meta(FORMAT, self._asker.name, self._settings())

    def meta(self) -> Meta:
        """The `meta` of every row."""
        return self._meta

    def ask(self, path: Path) -> Outcome:
        """Raises only what would fail every other photo too, such as an answer server that is down."""
        try:
            return self._ask(path)
        except PhotoError as error:
            cause = str(error)
        except UsageError as error:
            if not isinstance(self._job.about, int):  # an index can be wrong for one photo alone
                raise
            cause = str(error)
        except CgvqgError:
            raise
        except Exception as error:  # one odd photo must not stop a million, at every resume
            cause = f"unexpected error: {error!r}"
        return failure(path, cause)

    def _ask(self, path: Path) -> Result:
        from cgvqg.images import read_photo

        job = self._job
        photo = read_photo(path, at_least=self._asker.photo_size)
        objects = self._boxes.for_photo(path, photo.width, photo.height) if self._boxes else None
        with self._slots:
            row = self._asker.ask(
                photo,
                job.n,
                job.categories,
                threshold=job.threshold,
                about=job.about,
                objects=objects,
                answerer=self._answerer,
                level=job.level,
                answers=job.answers,
            )
        return replace(row, meta=self._meta)

    def _settings(self) -> dict[str, object]:
        job = self._job
        settings = self._asker.settings(
            job.n,
            job.categories,
            threshold=job.threshold,
            about=job.about,
            answerer=self._answerer,
            level=job.level,
            answers=job.answers,
        )
        return {**settings, "objects": self._boxes.fingerprint} if self._boxes else settings


def failure(path: Path, cause: str) -> PhotoError:
    """One line that begins with the photo's name."""
    name = f"{printable(path)}: "
    return PhotoError(name + printable(cause).removeprefix(name))
