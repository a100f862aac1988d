"""Serve a page, to this computer only, that takes assemblies or repeats and gives the report and files.

Uploads and results are kept in a temporary folder, which is removed when the server stops (Ctrl-C).
"""

import argparse
import os
import signal
import socket
import sys
import tempfile
import threading
import webbrowser
from pathlib import Path

from crisprsift.cli.command import add_options, add_threads, options_from
from crisprsift.core.errors import UsageError
from crisprsift.web.options import ServeOptions

EXAMPLE = "crisprsift serve --open"

_LOOPBACK = "127.0.0.1"
_SHUTDOWN_SECONDS = 2


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--open", action="store_true", help="open the page in your browser")
    add_threads(parser)
    add_options(parser, ServeOptions, "server")


def run(arguments: argparse.Namespace) -> None:
    import uvicorn

    from crisprsift.web.app import create_app

    options = options_from(arguments, ServeOptions)
    with _listen(options.port) as listener, tempfile.TemporaryDirectory(prefix="crisprsift-") as folder:
        app = create_app(Path(folder), options, arguments.threads)
        config = uvicorn.Config(
            app,
            log_level="warning",
            ws="none",
            proxy_headers=False,
            timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
        )
        if signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:
            # Closing the terminal cleans up too.
            signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))
        address = f"http://{_LOOPBACK}:{listener.getsockname()[1]}/"
        print(f"crisprsift is at {address} (Ctrl-C stops it and deletes all results)", file=sys.stderr)
        if arguments.open:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        uvicorn.Server(config).run([listener])


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((_LOOPBACK, port))
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise UsageError(f"can't listen on port {port} ({cause}): choose another with --port") from error
