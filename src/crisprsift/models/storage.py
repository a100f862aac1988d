"""A model on disk: a folder with `model.json` and `weights.npz`. Neither can hold code."""

import hashlib
import io
import json
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from crisprsift import __version__
from crisprsift.core.errors import DataError
from crisprsift.models.bundled import BUNDLED_DATA

FORMAT_VERSION = 1
MANIFEST = "model.json"
WEIGHTS = "weights.npz"


@dataclass(frozen=True)
class StoredModel:
    kind: str
    settings: Mapping[str, Any]
    weights: Mapping[str, NDArray[Any]]
    provenance: Mapping[str, Any]
    checksum: str = ""

    def save(self, folder: Path) -> None:
        """Write into an existing folder. The same model gives the same bytes."""
        weights: dict[str, Any] = dict(self.weights)
        np.savez_compressed(folder / WEIGHTS, allow_pickle=False, **weights)
        manifest = {
            "kind": self.kind,
            "format_version": FORMAT_VERSION,
            "weights_sha256": file_checksum(folder / WEIGHTS),
            "provenance": {"crisprsift": __version__, **self.provenance},
            "settings": self.settings,
        }
        (folder / MANIFEST).write_text(json.dumps(manifest, indent=1) + "\n", encoding="utf-8")

    @classmethod
    def load(cls, kind: str, folder: Path | None = None) -> "StoredModel":
        """The model in `folder`, or the bundled one of that kind."""
        folder = folder or BUNDLED_DATA / kind
        if not (folder / MANIFEST).is_file():
            raise DataError(f"{folder}: not a model folder (it has no {MANIFEST}); train_model writes one")
        with reading_model(folder):
            text = (folder / MANIFEST).read_bytes()
            manifest = json.loads(text)
            if manifest["format_version"] > FORMAT_VERSION:
                raise DataError(
                    f"{folder}: model format {manifest['format_version']} needs a newer crisprsift"
                )
            if manifest["kind"] != kind:
                raise DataError(f"{folder}: a {manifest['kind']} model, where a {kind} model is needed")
            packed = (folder / WEIGHTS).read_bytes()
            if hashlib.sha256(packed).hexdigest() != manifest["weights_sha256"]:
                raise ValueError(f"{WEIGHTS} doesn't match its checksum")
            weights = dict(np.load(io.BytesIO(packed), allow_pickle=False))
            # The manifest holds the weights' checksum, so its own covers the whole model.
            checksum = hashlib.sha256(text).hexdigest()
            return cls(kind, manifest["settings"], weights, manifest["provenance"], checksum)


@contextmanager
def reading_model(folder: Path | None) -> Iterator[None]:
    """Report a missing or misshapen part of a model as bad data."""
    try:
        yield
    except (KeyError, IndexError, TypeError, ValueError, OSError, zipfile.BadZipFile) as error:
        raise DataError(f"{folder or 'bundled model'}: damaged model ({error})") from error


def file_checksum(path: Path) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
