"""Jobs: each has a folder, takes uploads, and runs the command-line tools as child processes."""

import asyncio
import os
import secrets
import shutil
import signal
import sys
import time
import zipfile
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from enum import StrEnum
from http import HTTPStatus
from pathlib import Path
from typing import Any

from starlette.exceptions import HTTPException

from crisprsift.formats.delimited import excerpt
from crisprsift.results.tables import REPEATS, REPORT, RUN_RECORD
from crisprsift.web.options import ServeOptions
from crisprsift.web.settings import Settings

ARCHIVE = "crisprsift_results.zip"
# Their paths must fit on a command line.
# Their paths go on one command line.
MAX_FILES = 10_000
MAX_FINISHED_JOBS = 100
_MAX_NAME_BYTES = 255
_MAX_MESSAGES = 20
# An upload that has been silent for this long has lost its browser tab.
_STALLED_SECONDS = 600
# -P keeps the working folder, which may hold anything, off the import path.
_CRISPRSIFT = (sys.executable, "-P", "-c", "from crisprsift.cli.main import main; raise SystemExit(main())")


class State(StrEnum):
    UPLOADING = "uploading"
    WAITING = "waiting"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"


class Job:
    def __init__(self, folder: Path, settings: Settings, options: ServeOptions) -> None:
        self.state = State.UPLOADING
        self.last_active = time.monotonic()
        self._folder, self._settings, self._options = folder, settings, options
        self._inputs, self._results, self._progress = (
            folder / "inputs",
            folder / "results",
            folder / "progress",
        )
        self._uploads: list[Path] = []
        self._n_bytes = self._n_receiving = 0
        self._messages: list[str] = []
        self._task: asyncio.Task[None] | None = None
        self._inputs.mkdir(parents=True)
        self._results.mkdir()
        self._progress.touch()

    @property
    def is_finished(self) -> bool:
        return self.state in (State.DONE, State.FAILED)

    def files(self) -> dict[str, Path]:
        paths = sorted(self._results.iterdir()) if self.state is State.DONE else []
        return {path.name: path for path in paths}

    def status(self) -> dict[str, Any]:
        return {
            "state": self.state,
            "inputs": len(self._uploads),
            "finished": self._progress.read_bytes().count(b"\n"),
            "messages": self._messages,
            "files": {name: path.stat().st_size for name, path in self.files().items()},
        }

    async def receive(self, name: str, chunks: AsyncIterator[bytes], announced_size: int) -> None:
        """Write an upload to disk as it arrives."""
        path = self._path_for(name)
        self._check_size(announced_size)
        self._n_receiving += 1
        try:
            with open(path, "xb") as file:
                async for chunk in chunks:
                    self._check_size(len(chunk))
                    self._n_bytes += file.write(chunk)
                    self.last_active = time.monotonic()
            self._uploads.append(path)
        except BaseException:
            path.unlink(missing_ok=True)
            raise
        finally:
            self._n_receiving -= 1

    def _path_for(self, name: str) -> Path:
        self._check_uploading()
        is_plain = name.isprintable() and "/" not in name and name.strip(". ")
        if not is_plain or len(name.encode()) > _MAX_NAME_BYTES:
            raise HTTPException(HTTPStatus.BAD_REQUEST, f"{excerpt(name)} can't be a file's name: rename it")
        if (self._inputs / name).exists():
            raise HTTPException(HTTPStatus.CONFLICT, f"two files are named {name}: rename one")
        n_files = len(self._uploads) + self._n_receiving
        if self._settings.is_repeat_list and n_files:
            raise HTTPException(HTTPStatus.BAD_REQUEST, "give the repeats as one file, or as pasted text")
        if n_files == MAX_FILES:
            raise HTTPException(HTTPStatus.BAD_REQUEST, f"over {MAX_FILES:,} files: use crisprsift run")
        return self._inputs / name

    def _check_uploading(self) -> None:
        if self.state is not State.UPLOADING:
            raise HTTPException(HTTPStatus.CONFLICT, "this job has started already")

    def _check_size(self, more: int) -> None:
        limit = self._options.max_upload_mb
        if self._n_bytes + more > limit * 1_000_000:
            raise HTTPException(
                HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
                f"the upload is over the limit of {limit:,} MB: compress it, or raise --max-upload-mb",
            )

    def start(self, turn: asyncio.Lock, threads: int) -> None:
        self._check_uploading()
        if self._n_receiving or not self._uploads:
            raise HTTPException(HTTPStatus.CONFLICT, "the job's files haven't been uploaded yet")
        self.state = State.WAITING
        self._task = asyncio.create_task(self._run(turn, threads))

    async def delete(self) -> None:
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])
        shutil.rmtree(self._folder, ignore_errors=True)

    async def _run(self, turn: asyncio.Lock, threads: int) -> None:
        outcome = State.FAILED
        try:
            async with turn, asyncio.timeout(self._options.job_minutes * 60):
                self.state = State.RUNNING
                for command in self._commands(threads):
                    if not await self._execute(command):
                        break
            # `run` fails if any input does, but still finishes the others.
            if (self._results / REPORT).exists() and len(self._messages) < len(self._uploads):
                await asyncio.to_thread(_archive, self._results)
                outcome = State.DONE
        except TimeoutError:
            minutes = self._options.job_minutes
            self._messages = [f"the job ran past its limit of {minutes:g} minutes: raise --job-minutes"]
        except OSError as error:
            self._messages = [f"the job couldn't be run: {error.strerror}"]
        finally:
            if (n_more := len(self._messages) - _MAX_MESSAGES) > 0:
                self._messages[_MAX_MESSAGES:] = [f"and {n_more:,} more"]
            shutil.rmtree(self._inputs, ignore_errors=True)
            self.state, self.last_active = outcome, time.monotonic()

    def _commands(self, threads: int) -> list[Sequence[str | Path]]:
        flags, results = self._settings.flags, self._results
        if not self._settings.is_repeat_list:
            return [
                [
                    "run",
                    *self._uploads,
                    "-o",
                    results,
                    f"--threads={threads}",
                    "--progress",
                    self._progress,
                    *flags,
                ]
            ]
        table, record = results / REPEATS.file, results / RUN_RECORD
        return [
            ["classify", "--repeats", *self._uploads, "-o", table, "--provenance", record, *flags],
            ["make_report", table, "--run-json", record, "-o", results / REPORT],
        ]

    async def _execute(self, command: Sequence[str | Path]) -> bool:
        pipes = asyncio.subprocess
        child = await asyncio.create_subprocess_exec(
            *_CRISPRSIFT,
            *command,
            stdin=pipes.DEVNULL,
            stdout=pipes.DEVNULL,
            stderr=pipes.PIPE,
            # So that stopping a job also ends the programs that it started, and removes their files.
            process_group=0,
            env=os.environ | {"TMPDIR": str(self._folder)},
        )
        try:
            _, said = await child.communicate()
        finally:
            if child.returncode is None:
                with suppress(ProcessLookupError):
                    os.killpg(child.pid, signal.SIGKILL)
                await child.wait()
        lines = said.decode(errors="replace").replace(f"{self._inputs}/", "").splitlines()
        self._messages = [message for line in lines if (message := line.partition(": error: ")[2])]
        if child.returncode and not self._messages:
            print(*lines, sep="\n", file=sys.stderr)
            self._messages = [
                f"{command[0]} stopped unexpectedly (code {child.returncode}): see the terminal"
            ]
        return not child.returncode


def _archive(folder: Path) -> None:
    files = sorted(folder.iterdir())
    with zipfile.ZipFile(folder / ARCHIVE, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for path in files:
            archive.write(path, path.name)


class Jobs:
    """A job is reached by its id alone, which can't be guessed or listed."""

    def __init__(self, folder: Path, options: ServeOptions, threads: int) -> None:
        self._folder, self._options, self._threads = folder, options, threads
        self._jobs: dict[str, Job] = {}
        self._turn = asyncio.Lock()

    def __getitem__(self, job_id: str) -> Job:
        if job_id not in self._jobs:
            raise HTTPException(HTTPStatus.NOT_FOUND, "this job is gone: it was deleted, or has expired")
        return self._jobs[job_id]

    def create(self, settings: Settings) -> str:
        if sum(not job.is_finished for job in self._jobs.values()) >= self._options.max_jobs:
            raise HTTPException(HTTPStatus.TOO_MANY_REQUESTS, "too many jobs are under way: let one finish")
        job_id = secrets.token_hex(16)
        self._jobs[job_id] = Job(self._folder / job_id, settings, self._options)
        return job_id

    def start(self, job_id: str) -> None:
        self[job_id].start(self._turn, self._threads)

    async def delete(self, *job_ids: str) -> None:
        jobs = [self._jobs.pop(job_id) for job_id in job_ids]
        await asyncio.gather(*(job.delete() for job in jobs))

    async def delete_all(self) -> None:
        await self.delete(*self._jobs)

    async def delete_expired(self) -> None:
        keep = self._options.keep_minutes * 60
        lifetimes = {State.UPLOADING: _STALLED_SECONDS, State.DONE: keep, State.FAILED: keep}
        finished = [job_id for job_id, job in self._jobs.items() if job.is_finished]
        expired = [
            job_id
            for job_id, job in self._jobs.items()
            if job.state in lifetimes and time.monotonic() - job.last_active > lifetimes[job.state]
        ]
        await self.delete(*{*expired, *finished[:-MAX_FINISHED_JOBS]})
