"""Put the API, the page and their guards together."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles

from cgvqg.errors import CgvqgError, PhotoError, RefusedPhotoError, UsageError
from cgvqg.files import EXAMPLES, printable
from cgvqg.web.access import Access
from cgvqg.web.api import api
from cgvqg.web.engine import Engine
from cgvqg.web.limits import Limits
from cgvqg.web.page_api import page_api
from cgvqg.web.review import Collection
from cgvqg.web.scratch import sweep

PAGE = Path(__file__).parent / "page"
STATUSES = {RefusedPhotoError: 424, PhotoError: 422, UsageError: 422, CgvqgError: 502}  # the first that fits


def create_app(
    engine: Engine,
    *,
    loopback: bool,
    token: str | None,
    upload_mb: int,
    queue: int,
    collection: Collection | None = None,
) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        sweep()
        yield
        if collection:  # here, since uvicorn ends the process with the signal that stopped it
            collection.close()

    # FastAPI's documentation pages load their scripts from the internet.
    app = FastAPI(title="cgvqg", version=version("cgvqg"), docs_url=None, redoc_url=None, lifespan=lifespan)
    app.include_router(api(engine, collection, upload_mb))
    app.include_router(page_api(engine, collection))

    @app.get("/", include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(PAGE / "index.html")

    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say text/plain, which stops modules
    app.mount("/page", StaticFiles(directory=PAGE))
    app.mount("/examples", StaticFiles(directory=EXAMPLES))

    @app.exception_handler(CgvqgError)
    async def ours(_: Request, error: CgvqgError) -> JSONResponse:
        status = next(status for kind, status in STATUSES.items() if isinstance(error, kind))
        return JSONResponse({"detail": printable(error)}, status)

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> JSONResponse:
        causes = (f"{'.'.join(map(str, e['loc'][1:])) or 'body'}: {e['msg']}" for e in error.errors()[:5])
        return JSONResponse({"detail": printable("; ".join(causes))}, 422)

    app.add_middleware(Limits, upload_mb=upload_mb, queue=queue)
    app.add_middleware(Access, loopback=loopback, token=token)  # added last, so it runs first
    return app
