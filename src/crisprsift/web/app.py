"""The upload page's routes."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from http import HTTPStatus
from pathlib import Path

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, HTMLResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from crisprsift.core.errors import CrisprsiftError
from crisprsift.report.page import ASSETS, templates
from crisprsift.results.tables import REPORT
from crisprsift.web.guard import LOCAL_NAMES, SameOriginOnly
from crisprsift.web.jobs import ARCHIVE, MAX_FILES, Job, Jobs
from crisprsift.web.options import ServeOptions
from crisprsift.web.settings import PRESETS, form_sections, read_settings

_HERE = Path(__file__).parent
_MAX_SETTINGS_BYTES = 64_000
_SWEEP_SECONDS = 1


def create_app(folder: Path, options: ServeOptions, threads: int) -> Starlette:
    """`folder` holds the jobs, and is the caller's to remove."""
    app = Starlette(
        routes=[
            Route("/", _page),
            Route("/jobs", _create, methods=["POST"]),
            Route("/jobs/{job}", _status),
            Route("/jobs/{job}", _delete, methods=["DELETE"]),
            Route("/jobs/{job}/inputs", _upload, methods=["PUT"]),
            Route("/jobs/{job}/start", _start, methods=["POST"]),
            Route("/jobs/{job}/results/{name}", _download),
            Mount("/static", StaticFiles(directory=_HERE / "static")),
            Mount("/report", StaticFiles(directory=ASSETS)),
        ],
        middleware=[Middleware(TrustedHostMiddleware, allowed_hosts=LOCAL_NAMES), Middleware(SameOriginOnly)],
        exception_handlers=dict.fromkeys(
            (HTTPException, CrisprsiftError, ClientDisconnect, OSError), _refusal
        ),
        lifespan=_sweeping,
    )
    app.state.jobs = Jobs(folder, options, threads)
    template = templates(_HERE / "templates").get_template("upload.html")
    app.state.page = template.render(
        options=options, max_files=MAX_FILES, archive=ARCHIVE, presets=PRESETS, sections=form_sections()
    )
    return app


@asynccontextmanager
async def _sweeping(app: Starlette) -> AsyncIterator[None]:
    async def sweep() -> None:
        while True:
            await asyncio.sleep(_SWEEP_SECONDS)
            await app.state.jobs.delete_expired()

    sweeper = asyncio.create_task(sweep())
    try:
        yield
    finally:
        sweeper.cancel()
        await app.state.jobs.delete_all()


async def _refusal(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code)
    if isinstance(error, OSError):
        return JSONResponse({"error": f"can't store it: {error.strerror}"}, HTTPStatus.INSUFFICIENT_STORAGE)
    return JSONResponse({"error": str(error)}, HTTPStatus.BAD_REQUEST)


def _job(request: Request) -> Job:
    return request.app.state.jobs[request.path_params["job"]]


async def _page(request: Request) -> Response:
    return HTMLResponse(
        request.app.state.page, headers={"Content-Security-Policy": "default-src 'self'; img-src data:"}
    )


async def _create(request: Request) -> Response:
    body = b""
    async for chunk in request.stream():
        body += chunk
        if len(body) > _MAX_SETTINGS_BYTES:
            raise HTTPException(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "the settings are too long")
    job_id = request.app.state.jobs.create(read_settings(body.decode(errors="replace")))
    return JSONResponse({"id": job_id}, HTTPStatus.CREATED)


async def _upload(request: Request) -> Response:
    size = int(request.headers.get("content-length", 0))
    await _job(request).receive(request.query_params.get("name", ""), request.stream(), size)
    return await _status(request)


async def _start(request: Request) -> Response:
    request.app.state.jobs.start(request.path_params["job"])
    return await _status(request)


async def _status(request: Request) -> Response:
    return JSONResponse(_job(request).status())


async def _delete(request: Request) -> Response:
    _job(request)
    await request.app.state.jobs.delete(request.path_params["job"])
    return JSONResponse({})


async def _download(request: Request) -> Response:
    name = request.path_params["name"]
    if not (path := _job(request).files().get(name)):
        raise HTTPException(HTTPStatus.NOT_FOUND, "this job has no such result")
    return FileResponse(
        path, filename=name, content_disposition_type="inline" if name == REPORT else "attachment"
    )
