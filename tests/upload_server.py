"""A real `crisprsift serve` on a free port, with a temporary folder of its own."""

import json
import os
import re
import subprocess
import sys
import time
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode

CRISPRSIFT = Path(__file__).parent.parent / "bin" / "crisprsift"


class Server:
    def __init__(self, folder, *flags):
        self.folder = folder
        self.process = subprocess.Popen(
            [sys.executable, CRISPRSIFT, "serve", "--port=0", "--threads=1", *flags],
            env=os.environ | {"TMPDIR": str(folder), "CRISPRSIFT_CAS_DATABASE": str(folder / "no_database")},
            stderr=subprocess.PIPE,
            text=True,
        )
        self.url, port = re.search(r"(http://127.0.0.1:(\d+)/)", self.process.stderr.readline()).groups()
        self.port = int(port)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        assert "Traceback" not in self.process.communicate(timeout=30)[1]

    def request(self, method, path, body=None, **headers):
        """The status, and the body: parsed, if it is JSON."""
        connection = HTTPConnection("127.0.0.1", self.port, timeout=30)
        connection.request(
            method, path, body, {name.replace("_", "-"): text for name, text in headers.items()}
        )
        with connection.getresponse() as response:
            content = response.read()
        connection.close()
        is_json = response.getheader("Content-Type") == "application/json"
        return response.status, json.loads(content) if is_json else content

    def create(self, **settings):
        """A new job's path."""
        status, answer = self.request("POST", "/jobs", urlencode(settings))
        assert status == 201, answer
        return f"/jobs/{answer['id']}"

    def upload(self, job, name, content, **headers):
        return self.request("PUT", f"{job}/inputs?{urlencode({'name': name})}", content, **headers)

    def start(self, files, **settings):
        job = self.create(**settings)
        for name, content in files.items():
            assert self.upload(job, name, content)[0] == 200
        assert self.request("POST", f"{job}/start")[0] == 200
        return job

    def outcome(self, job):
        wait_until(lambda: self.request("GET", job)[1]["state"] in ("done", "failed"))
        return self.request("GET", job)[1]

    def job_folders(self):
        return list(self.folder.glob("crisprsift-*/*"))


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)
