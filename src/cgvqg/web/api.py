"""The routes under /api."""

import asyncio
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

from fastapi import APIRouter, Depends, File, Request, Response
from fastapi.responses import FileResponse
from starlette.background import BackgroundTask

import cgvqg
from cgvqg.errors import CgvqgError, UsageError
from cgvqg.images import jpeg, read_photo
from cgvqg.request import label_or_index
from cgvqg.results.rows import Answer, Result
from cgvqg.web import schemas
from cgvqg.web.downloads import DOWNLOADS, make_download
from cgvqg.web.engine import Engine
from cgvqg.web.limits import MAX_EXPORT_PHOTOS

PREVIEW_SIDE = 1400
PROBLEMS: dict[int | str, dict[str, Any]] = {
    status: {"model": schemas.Problem, "description": description}
    for status, description in {
        400: "The body cannot be parsed.",
        401: "The server has a token, and the request lacks it.",
        403: "A foreign Host or Origin.",
        413: "The upload is too large.",
        422: "A wrong option, or a photo that cannot be read.",
        424: "The answer server refused this photo, and takes others.",
        502: "The answerer failed.",
        503: "The queue is full. Retry-After says how long to wait.",
    }.items()
}


async def _no_query(request: Request) -> None:
    if request.query_params:
        raise UsageError("options go in the body as form fields, not in the address")


def api(engine: Engine, upload_mb: int) -> APIRouter:
    router = APIRouter(prefix="/api", responses=PROBLEMS)
    exporting = ThreadPoolExecutor(1)  # an export takes every core itself

    @router.get("/health")
    async def health() -> schemas.Health:
        """Answers at once, however busy the models are. It needs no token."""
        return schemas.Health(status="ok")

    @router.get("/info")
    async def info() -> schemas.Info:
        """What this server can do."""
        return schemas.Info(
            model=engine.model_name,
            categories=engine.categories,
            can_answer=engine.can_answer,
            max_upload_mb=upload_mb,
            max_photos=MAX_EXPORT_PHOTOS,
            downloads=list(DOWNLOADS.values()),
        )

    @router.post("/ask", response_model=Result, dependencies=[Depends(_no_query)])
    async def ask(form: Annotated[schemas.AskForm, File()]) -> Response:
        """Questions about one photo: the row that `cgvqg ask` writes."""
        row = await engine.ask(
            form.image.file,
            form.image.filename or None,
            n=form.n,
            categories=form.category or None,
            threshold=form.threshold,
            about=label_or_index(form.about),
            answers=engine.answers_by_default if form.answers is None else form.answers,
        )
        return Response(row.to_json(), media_type="application/json")

    @router.post("/answer")
    async def answer(form: Annotated[schemas.AnswerForm, File()]) -> list[Answer | None]:
        """An answer to each question, or null where the answerer is not sure."""
        return await engine.answer(form.image.file, form.image.filename, form.question)

    @router.post("/categorize")
    def categorize(text: schemas.QuestionText) -> schemas.Category:
        """The category of a question, or null if none fits."""
        return schemas.Category(category=cgvqg.categorize(text.question, text.answer))

    @router.post("/preview", responses={200: {"content": {"image/jpeg": {}}}})
    async def preview(form: Annotated[schemas.PhotoForm, File()]) -> Response:
        """The photo as an upright JPEG, which any browser shows just as the models saw it."""

        def work() -> bytes:
            photo = read_photo(form.image.file.read(), name=form.image.filename, at_least=(PREVIEW_SIDE, 1))
            return jpeg.encode(photo.pixels, side=PREVIEW_SIDE, quality=88)

        return Response(await engine.run(work), media_type="image/jpeg")

    @router.post("/export", responses={200: {"content": {"application/octet-stream": {}}}})
    async def export(form: Annotated[schemas.ExportForm, File()]) -> FileResponse:
        """Rows in a format of `cgvqg export`. A format of several files comes as a zip archive."""
        if form.to not in DOWNLOADS:
            raise UsageError(f"there is no format {form.to!r}; choose from {', '.join(DOWNLOADS)}")
        scratch = TemporaryDirectory(prefix="cgvqg-")
        photos = [photo.file for photo in form.photo]
        try:
            file = await asyncio.wrap_future(
                exporting.submit(
                    make_download, DOWNLOADS[form.to], form.rows.file, photos, form.split, Path(scratch.name)
                )
            )
        except CgvqgError as error:
            scratch.cleanup()
            raise UsageError(str(error).replace(scratch.name + os.sep, "")) from None
        cleanup = BackgroundTask(scratch.cleanup)
        return FileResponse(
            file, media_type="application/octet-stream", filename=file.name, background=cleanup
        )

    return router
