"""The routes under /api/page, which only the page uses. They may change in any release."""

import json
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Form, HTTPException, Query, Response, UploadFile
from starlette.concurrency import run_in_threadpool

from cgvqg.errors import UsageError
from cgvqg.files import printable
from cgvqg.results.rows import Answer
from cgvqg.web import archives, schemas
from cgvqg.web.downloads import find_download, send_download
from cgvqg.web.engine import PREVIEW_SIDE, Engine, Source
from cgvqg.web.limits import MAX_EXPORT_PHOTOS
from cgvqg.web.review.collection import Collection, Filter
from cgvqg.web.review.journal import version
from cgvqg.web.rows import Row, read_upload
from cgvqg.web.scratch import sent_once

THUMBNAIL_SIDE = 240
MAX_ROWS_AT_ONCE = 100


def page_api(engine: Engine, collection: Collection | None) -> APIRouter:
    router = APIRouter(prefix="/api/page", include_in_schema=False)

    @router.post("/rows")
    def rows(file: UploadFile) -> Response:
        return _json([row.fields for row in read_upload(file.file, file.filename or "the file")])

    @router.post("/unzip")
    def unzip(file: UploadFile) -> Response:
        return sent_once(*archives.as_form(file.file, file.filename or "the file"))

    if collection:
        router.include_router(_file_api(engine, collection))
    return router


def _file_api(engine: Engine, collection: Collection) -> APIRouter:
    async def same_file(key: str) -> None:
        """A page that stayed open must not save to the file of a later server on the same port."""
        if key != collection.key:
            raise HTTPException(404)

    router = APIRouter(prefix="/files/{key}", dependencies=[Depends(same_file)])

    def source(id: str) -> Source:
        return lambda at_least: collection.photo(id, at_least)

    def with_status(**fields: Any) -> Response:
        generation, tally = collection.status()
        delay = collection.delay and printable(collection.delay)
        status = {"generation": generation, "tally": tally._asdict(), "isWritten": collection.is_written}
        return _json({**status, "delay": delay, **fields})

    @router.get("/ids")
    def ids(show: Filter) -> Response:
        return _json(collection.ids(show))

    @router.get("/place")
    def place() -> Response:
        return _json(collection.place())

    @router.get("/rows")
    def rows(id: Annotated[list[str], Query(default_factory=list, max_length=MAX_ROWS_AT_ONCE)]) -> Response:
        return with_status(rows={id: _versioned(row) for id, row in collection.rows(id).items()})

    @router.post("/rows/{id}")
    def save(id: str, edit: schemas.RowEdit) -> Response:
        saved, row = collection.save(id, edit.version, edit.row)
        return with_status(saved=saved, now=row and _versioned(row))

    @router.get("/rows/{id}/photo")
    async def photo(id: str, small: bool = False) -> Response:
        preview, _ = await engine.preview(source(id), THUMBNAIL_SIDE if small else PREVIEW_SIDE)
        return Response(preview, media_type="image/jpeg")

    @router.post("/rows/{id}/ask")
    async def ask(id: str, options: Annotated[schemas.AskOptions, Form()]) -> Response:
        return _json((await engine.ask(source(id), options)).to_dict())

    @router.post("/rows/{id}/answer")
    async def answer(id: str, form: Annotated[schemas.Questions, Form()]) -> list[Answer | None]:
        return await engine.answer(source(id), form.question)

    @router.post("/export")
    async def export(form: Annotated[schemas.ExportOptions, Form()]) -> Response:
        download = find_download(form.to)
        rows = await run_in_threadpool(_rows_to_export, collection, download.needs_answers)
        photos = (
            [collection.find(row.result.image, row.result.digest) for row in rows]
            if download.needs_photos
            else []
        )
        return await send_download(download, rows, photos, form.split)

    return router


def _rows_to_export(collection: Collection, needs_answers: bool) -> list[Row]:
    if len(ids := collection.ids("all")) > MAX_EXPORT_PHOTOS:
        raise UsageError(f"{collection.path} has over {MAX_EXPORT_PHOTOS} photos; use `cgvqg export`")
    return [
        row.published()
        for row in collection.rows(ids).values()
        if any(question.answer or not needs_answers for question in row.result.questions)
    ]


def _versioned(row: Row) -> dict[str, Any]:
    return {"version": version(row), "row": row.fields}


def _json(content: object) -> Response:
    """In ASCII, which carries any file name, and with null for NaN, which browsers refuse."""
    strict = json.loads(json.dumps(content), parse_constant=lambda _: None)
    return Response(json.dumps(strict), media_type="application/json")
