"""The upload page's address and limits."""

from dataclasses import dataclass

from crisprsift.core.options import Options, option


@dataclass(frozen=True)
class ServeOptions(Options):
    port: int = option(8765, "port on 127.0.0.1; 0 takes a free one", minimum=0, maximum=65535)
    max_upload_mb: int = option(2000, "megabytes that one job may upload", minimum=1)
    max_jobs: int = option(8, "jobs that may be uploading, waiting or running; one runs at a time", minimum=1)
    job_minutes: float = option(60, "how long a job may run", minimum=0, maximum=100_000)
    keep_minutes: float = option(1440, "how long a finished job's results are kept", minimum=0)
