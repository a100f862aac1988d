"""Start the upload page, send it a file or a folder of files as a browser does, and wait for the result."""

import sys
import tempfile
import time
from pathlib import Path

from common import ROOT

sys.path.append(str(ROOT / "tests"))
from upload_server import Server


def main() -> None:
    source = Path(sys.argv[1])
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder), "--threads=2", "--max-upload-mb=5000") as server,
    ):
        job = server.create()
        for file in sorted(source.iterdir()) if source.is_dir() else [source]:
            with open(file, "rb") as content:
                status, answer = server.upload(
                    job, file.name, content, Content_Length=str(file.stat().st_size)
                )
            if status != 200:
                sys.exit(f"upload refused: {answer}")
        server.request("POST", f"{job}/start")
        while (state := server.request("GET", job)[1]["state"]) not in ("done", "failed"):
            time.sleep(0.05)
    sys.exit(state != "done")


if __name__ == "__main__":
    main()
