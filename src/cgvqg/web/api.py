"""The routes under /api."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, File, Request, Response, UploadFile
from starlette.concurrency import run_in_threadpool

import cgvqg
from cgvqg.errors import UsageError
from cgvqg.files import printable
from cgvqg.images import read_photo
from cgvqg.results.rows import Answer, Result
from cgvqg.web import schemas
from cgvqg.web.downloads import DOWNLOADS, find_download, send_download, without_root
from cgvqg.web.engine import Engine, Source
from cgvqg.web.limits import MAX_EXPORT_PHOTOS
from cgvqg.web.review import Collection
from cgvqg.web.rows import read_upload

PROBLEMS: dict[int | str, dict[str, Any]] = {
    status: {"model": schemas.Problem, "description": description}
    for status, description in {
        400: "The body cannot be parsed.",
        401: "The server has a token, and the request lacks it.",
        403: "A foreign Host or Origin.",
        408: "The upload stalled.",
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


def _uploaded(image: UploadFile) -> Source:
    return lambda at_least: read_photo(image.file.read(), name=image.filename or None, at_least=at_least)


def api(engine: Engine, collection: Collection | None, upload_mb: int) -> APIRouter:
    router = APIRouter(prefix="/api", responses=PROBLEMS)
    file = schemas.OpenFile(name=printable(collection.path), key=collection.key) if collection else None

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
            file=file,
        )

    @router.post("/ask", response_model=Result, dependencies=[Depends(_no_query)])
    async def ask(form: Annotated[schemas.AskForm, File()]) -> Response:
        """Questions about one photo: the row that `cgvqg ask` writes."""
        row = await engine.ask(_uploaded(form.image), form)
        return Response(row.to_json(), media_type="application/json")

    @router.post("/answer")
    async def answer(form: Annotated[schemas.AnswerForm, File()]) -> list[Answer | None]:
        """An answer to each question, or null where the answerer is not sure."""
        return await engine.answer(_uploaded(form.image), form.question)

    @router.post("/categorize")
    def categorize(text: schemas.QuestionText) -> schemas.Category:
        """The category of a question, or null if none fits."""
        return schemas.Category(category=cgvqg.categorize(text.question, text.answer))

    @router.post("/preview", responses={200: {"content": {"image/jpeg": {}}}})
    async def preview(form: Annotated[schemas.PhotoForm, File()]) -> Response:
        """The photo as an upright JPEG, which any browser shows just as the models saw it."""
        picture, photo = await engine.preview(_uploaded(form.image))
        headers = {"X-Photo-Digest": photo.digest or "", "X-Photo-Size": f"{photo.width}x{photo.height}"}
        return Response(picture, headers=headers, media_type="image/jpeg")

    @router.post("/export", responses={200: {"content": {"application/octet-stream": {}}}})
    async def export(form: Annotated[schemas.ExportForm, File()]) -> Response:
        """Rows in a format of `cgvqg export`. A format of several files comes as a zip archive."""
        download = find_download(form.to)
        rows = await run_in_threadpool(read_upload, form.rows.file, "rows")
        if download.name != "jsonl":
            rows = list(map(without_root, rows))
        return await send_download(download, rows, [photo.file for photo in form.photo], form.split)

    return router
