"""The models behind the API, and the threads that run them away from the event loop."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from importlib.util import find_spec
from typing import Any, TypeVar

from cgvqg.answers import Answerer
from cgvqg.batch.job import Job
from cgvqg.batch.plan import MANY_PHOTOS, plan
from cgvqg.errors import CgvqgError, UsageError, missing_extra
from cgvqg.images import Photo, jpeg
from cgvqg.machine import cores
from cgvqg.request import label_or_index
from cgvqg.results.rows import Answer, DetectedObject, Result
from cgvqg.web.schemas import AskOptions

PREVIEW_SIDE = 1400

T = TypeVar("T")
Source = Callable[[tuple[int, int]], Photo]  # reads a photo at this size or more, once a thread is free


class Engine:
    """`job` names the models. What to ask comes with each request."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self.can_answer = job.answerer is not None or all(map(find_spec, ("torch", "transformers")))

        # The command's plan for one process. ONNX Runtime fixes a model's threads when it loads, so a lone
        # request, which should have every core, needs its own copy.
        busy = plan(replace(job, answerer=None), MANY_PHOTOS - 1, cores())
        workers = busy.workers[0]
        self._alone = self._in_company = job.load_asker(cores())
        if workers > 1 and job.device == "cpu":
            self._in_company = job.load_asker(busy.threads)
        self.model_name = self._alone.name
        self.categories = list(self._alone.categories)

        self._waiting = 0
        self._slots = threading.Semaphore(workers)
        self._pool = ThreadPoolExecutor(workers + 1)  # the spare thread decodes while the others infer
        # The local answerer is slow and takes all cores. In a line of its own, it holds up no plain request.
        self._answer_pool = ThreadPoolExecutor(1 if job.answerer is None or job.answers_locally else workers)
        self._answerer = job.load_answerer() if job.answerer else None

    async def ask(self, source: Source, options: AskOptions) -> Result:
        objects = options.given_objects()
        uses_answerer = self._job.answerer is not None if options.answers is None else options.answers is True
        request: dict[str, Any] = {
            "n": options.n,
            "categories": options.category or None,
            "threshold": options.threshold,
            "about": label_or_index(options.about),
            "level": options.level,
            "answers": options.answers is not False,
        }

        def work() -> Result:
            self._alone.settings(**request)
            photo = self._read(source)
            _check_boxes(objects or [], photo)
            answerer = self._ready_answerer() if uses_answerer else None
            with self._slots:
                asker = self._alone if self._waiting == 1 else self._in_company
                return asker.ask(photo, **request, objects=objects, answerer=answerer)

        return await self._run(self._answer_pool if uses_answerer else self._pool, work)

    async def answer(self, source: Source, questions: list[str]) -> list[Answer | None]:
        def work() -> list[Answer | None]:
            photo = self._read(source)
            return self._ready_answerer().answer(photo, questions)

        return await self._run(self._answer_pool, work)

    async def preview(self, source: Source, side: int = PREVIEW_SIDE) -> tuple[bytes, Photo]:
        """An upright JPEG. It is made here to share the cores and the bound on memory."""

        def work() -> tuple[bytes, Photo]:
            photo = source((side, 1))
            return jpeg.encode(photo.pixels, side=side, quality=88), photo

        return await self._run(self._pool, work)

    async def _run(self, pool: ThreadPoolExecutor, work: Callable[[], T]) -> T:
        self._waiting += 1
        try:
            return await asyncio.wrap_future(pool.submit(work))
        finally:
            self._waiting -= 1

    def _read(self, source: Source) -> Photo:
        return source(self._alone.photo_size)

    def _ready_answerer(self) -> Answerer:
        """Unless the user named it, the answerer loads when first needed, in its pool's only thread."""
        if not self.can_answer:
            raise UsageError(str(missing_extra("Answering", "answers")))
        if self._answerer is None:
            try:
                self._answerer = self._job.load_answerer()
            except OSError as error:
                raise CgvqgError(f"the answerer did not load: {error}") from None
        return self._answerer


def _check_boxes(objects: list[DetectedObject], photo: Photo) -> None:
    for each in objects:
        left, top, right, bottom = each.box
        if not (left <= right <= photo.width and top <= bottom <= photo.height):
            raise UsageError(
                f"objects: the box of {each.label!r} is not left, top, right, bottom "
                f"within the photo's {photo.width}x{photo.height} pixels"
            )
