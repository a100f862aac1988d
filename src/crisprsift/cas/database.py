"""The Cas profiles: where they are kept, how they get there, and how they are read."""

import csv
import hashlib
import io
import json
import os
import shlex
import subprocess
import sys
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from platformdirs import user_cache_path
from pyhmmer import hmmpress
from pyhmmer.plan7 import HMM, HMMFile, HMMPressedFile, OptimizedProfile

from crisprsift.cas.options import DATABASE_VARIABLE
from crisprsift.cas.seeds import VERSION, SeedIndex
from crisprsift.core.errors import DataError
from crisprsift.formats.outputs import output_folder

WHEEL = "cctyper==1.9.0"
WHEEL_SHA256 = "9d1113ef7f6e375253986bc60740942a404b0439e1333da6ed2520ac0224cca7"

_STEM = "cas_profiles"
_MANIFEST = f"{_STEM}.json"
_VOTES = f"{_STEM}.csv"
_SEEDS = f"cas_seeds.{WHEEL_SHA256[:8]}.{VERSION}.npz"
_COPIED = {
    "cctyper/data/CasScoring.csv": _VOTES,
    "cctyper-1.9.0.dist-info/licenses/LICENSE": f"{_STEM}.LICENSE",
}
# The files whose content a search reads. HMMER itself checks the other two when it opens them.
_CHECKED = (f"{_STEM}.h3f", f"{_STEM}.h3p", _VOTES)


class Database(NamedTuple):
    """Both by profile name. `votes` gives the weight that a match lends to each variant."""

    profiles: "dict[str, OptimizedProfile[Any]]"
    votes: dict[str, dict[str, float]]


def locate(folder: Path | None = None) -> Path:
    return Path(folder or os.environ.get(DATABASE_VARIABLE) or _default_folder()).expanduser()


def _default_folder() -> Path:
    return user_cache_path("crisprsift") / _STEM


def load(folder: Path) -> Database:
    if not (folder / _MANIFEST).is_file():
        raise DataError(f"no Cas profiles in {folder}: {_remedy(folder)}")
    try:
        checksums = json.loads((folder / _MANIFEST).read_bytes())["crc32"]
        for name in _CHECKED:
            if _crc32(folder / name) != checksums[name]:
                raise ValueError(f"{name} doesn't match its checksum")
        with HMMPressedFile(folder / _STEM) as file:
            profiles = {str(profile.name): profile for profile in file}
    except (OSError, EOFError, ValueError, KeyError, TypeError, RuntimeError) as error:
        raise _damaged(folder, error) from error
    rows = csv.DictReader((folder / _VOTES).read_text("utf-8").splitlines())
    votes = {row["Hmm"]: {k: float(cell) for k, cell in row.items() if cell and k != "Hmm"} for row in rows}
    return Database(profiles, votes)


def load_seeds(folder: Path) -> SeedIndex:
    """A database that an earlier release unpacked has none, and may be read-only: then they go to the cache."""
    cached = _default_folder().with_name(_SEEDS)
    if index := SeedIndex.read(folder / _SEEDS) or SeedIndex.read(cached):
        return index
    index = _build_seeds(folder)
    with suppress(DataError, OSError), output_folder(cached.parent) as staging:
        index.write(staging / _SEEDS)
    return index


def _build_seeds(folder: Path) -> SeedIndex:
    path = folder / f"{_STEM}.h3m"
    try:
        with HMMFile(path, db=False) as file:
            profiles = list(file)
        with HMMPressedFile(folder / _STEM) as pressed:
            if [each.name for each in pressed] != [each.name for each in profiles]:
                raise ValueError(f"{path.name} is cut short")
    except (OSError, EOFError, ValueError, RuntimeError) as error:
        raise _damaged(folder, error) from error
    return SeedIndex.build(profiles)


def _remedy(folder: Path) -> str:
    elsewhere = f" --database {shlex.quote(str(folder))}" if folder != _default_folder() else ""
    return f"run `crisprsift download_cas_profiles{elsewhere}`"


def _damaged(folder: Path, error: Exception) -> DataError:
    return DataError(f"the Cas profiles in {folder} are damaged ({error}): {_remedy(folder)}")


def install(folder: Path, wheel: Path | None = None) -> None:
    """Unpack the wheel's profiles, subtype table and licence into `folder`; none of its code."""
    with output_folder(folder) as staging:
        packed = wheel.read_bytes() if wheel else _download()
        if hashlib.sha256(packed).hexdigest() != WHEEL_SHA256:
            raise DataError(f"{wheel or 'the download'} is not the {WHEEL} wheel: its SHA-256 differs")
        with zipfile.ZipFile(io.BytesIO(packed)) as archive:
            for member, name in _COPIED.items():
                (staging / name).write_bytes(archive.read(member))
            hmmpress(_read_profiles(archive.read("cctyper/data/Profiles.tar.gz")), staging / _STEM)
        _build_seeds(staging).write(staging / _SEEDS)
        manifest = {
            "source": WHEEL,
            "sha256": WHEEL_SHA256,
            "crc32": {name: _crc32(staging / name) for name in _CHECKED},
        }
        (staging / _MANIFEST).write_text(json.dumps(manifest, indent=1) + "\n", encoding="utf-8")


def _download() -> bytes:
    """Through pip, so that the user's index, proxy and certificates apply. A wheel runs no code."""
    with tempfile.TemporaryDirectory() as folder:
        pip = [sys.executable, "-P", "-m", "pip", "--disable-pip-version-check", "--no-input"]
        command = [*pip, "download", "--no-deps", "--only-binary=:all:", "--dest", folder, WHEEL]
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
        if done.returncode:
            cause = done.stderr.strip().rpartition("\n")[2].removeprefix("ERROR: ")
            raise DataError(f"pip could not download {WHEEL} ({cause}): if offline, give it with --wheel")
        return next(Path(folder).iterdir()).read_bytes()


def _read_profiles(tarball: bytes) -> "Iterator[HMM[Any]]":
    """Each under its file's name, which is the one that the subtype table uses."""
    with tarfile.open(fileobj=io.BytesIO(tarball)) as archive:
        for member in archive:
            if stream := archive.extractfile(member):
                for hmm in HMMFile(io.BytesIO(stream.read())):
                    hmm.name = Path(member.name).stem
                    hmm.accession = None  # they repeat, which the index doesn't allow
                    yield hmm


def _crc32(path: Path) -> int:
    checksum = 0
    with open(path, "rb") as file:
        for chunk in iter(partial(file.read, 1 << 18), b""):
            checksum = zlib.crc32(chunk, checksum)
    return checksum
