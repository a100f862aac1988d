"""Which files are read, and what each one's sample is called."""

import os
import re
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from crisprsift.core.errors import DataError, UsageError
from crisprsift.formats.cells import INTEGER, Column
from crisprsift.formats.delimited import Row, Table, excerpt
from crisprsift.formats.streams import STANDARD_STREAM, Source, read_lines, source_name

COMPRESSION_EXTENSIONS = ("gz", "bgz", "bz2", "xz", "zst")
SEQUENCE_EXTENSIONS = ("fna", "fa", "fasta", "fas", "fsa", "gb", "gbk", "gbff", "genbank", "embl")
# Most GFF files annotate an assembly beside them, so a folder's are taken only if it holds no other.
GFF_EXTENSIONS = ("gff", "gff3")
SUMMARY_COLUMNS = (
    Column("sample"), Column("file"), Column("n_contigs", INTEGER), Column("length", INTEGER), Column("status"),
    Column("message"),
)  # fmt: skip

_FILE_ALIASES = {
    "fasta": ("file", "path", "assembly", "genome"),
    "arrays": ("result", "results", "file", "path", "fasta"),
}
_SAMPLE_ALIASES = dict.fromkeys(("sample_id", "sample_name", "name"), "sample")


class Sample(NamedTuple):
    name: str
    source: Source

    @classmethod
    def from_path(cls, source: Source, extensions: Sequence[str] = SEQUENCE_EXTENSIONS) -> "Sample":
        """Named after the file, less its compression and `extensions`."""
        if source == STANDARD_STREAM:
            return cls("stdin", source)
        stem = _strip(_file_name(source), COMPRESSION_EXTENSIONS)
        return cls(_strip(stem, (*extensions, *GFF_EXTENSIONS)).strip(), source)


class SampleSummary(NamedTuple):
    """What became of one input. `error` is empty if it was read to its end."""

    sample: Sample
    n_contigs: int
    length: int
    error: str = ""

    def raise_error(self) -> None:
        if self.error:
            raise DataError(self.error)

    def cells(self) -> dict[str, str]:
        # Without its folder, the row is the same wherever a workflow engine has put the file.
        file = _file_name(self.sample.source)
        if self.error:
            named = source_name(self.sample.source)
            message = self.error if file == STANDARD_STREAM else self.error.replace(named, file, 1)
            return {"sample": self.sample.name, "file": file, "status": "error", "message": message}
        size = {"n_contigs": str(self.n_contigs), "length": str(self.length)}
        return {"sample": self.sample.name, "file": file, **size, "status": "ok"}


def collect_samples(
    sources: Iterable[Source] = (),
    *,
    name: str | None = None,
    sheet: Source | None = None,
    path_list: Source | None = None,
    extensions: Sequence[str] = SEQUENCE_EXTENSIONS,
) -> list[Sample]:
    """The samples of files, folders, a list of paths and a sample sheet, each with a name of its own."""
    files = list_files(sources, path_list, extensions, GFF_EXTENSIONS)
    samples = [Sample.from_path(file, extensions) for file in files]
    if sheet:
        rows = read_sheet(sheet, "fasta")
        samples += [Sample(row.cells["sample"], locate(row.cells["fasta"], sheet)) for row in rows]
    if name is not None:
        if len(samples) != 1:
            raise UsageError(f"--sample names one input, but there are {len(samples)}: use --sample-sheet")
        samples = [Sample(name.strip(), samples[0].source)]
    check_names(samples)
    return samples


def list_files(
    sources: Iterable[Source], path_list: Source | None, *extensions: Sequence[str]
) -> list[Source]:
    """The files named or listed. A folder stands for its files of the first `extensions` that it has any of."""
    return [file for source in listed(sources, path_list) for file in _files(source, extensions)]


def listed(sources: Iterable[Source], path_list: Source | None) -> list[Source]:
    return [*sources, *(_read_path_list(path_list) if path_list else ())]


def read_sheet(sheet: Source, column: str) -> list[Row]:
    """The rows of a sample sheet, each with a `sample` and a file in `column`."""
    required = ("sample", column)
    aliases = _SAMPLE_ALIASES | dict.fromkeys(_FILE_ALIASES[column], column)
    rows = list(Table(sheet, required, aliases, optional=["fasta"]))
    for row in rows:
        for each in required:
            if not row.cells[each]:
                raise row.error(f"{each} is empty")
    if not rows:
        raise DataError(f"{source_name(sheet)}: the sample sheet has no rows")
    return rows


def check_names(samples: Iterable[Sample]) -> None:
    seen: dict[str, Source] = {}
    for name, source in samples:
        if not name or name != name.strip() or re.search(r"[\x00-\x1f]", name):
            raise UsageError(
                f"{excerpt(name)} can't name a sample: give a name with --sample or --sample-sheet"
            )
        if name in seen:
            raise UsageError(
                f"{seen[name]} and {source} are both sample {name}: give them two names in a --sample-sheet"
            )
        seen[name] = source


def _files(source: Source, choices: Sequence[Sequence[str]]) -> Sequence[Source]:
    if not os.path.isdir(source) or source == STANDARD_STREAM:
        return [source]
    stems = {name: _strip(name, COMPRESSION_EXTENSIONS) for name in os.listdir(source)}
    for extensions in choices:
        names = [name for name, stem in stems.items() if _strip(stem, extensions) != stem and name[0] != "."]
        if names:
            return [os.path.join(source, name) for name in sorted(names)]
    raise DataError(f"{source}: no file in this folder ends in .{', .'.join(chain(*choices))}")


def _read_path_list(path_list: Source) -> list[Source]:
    paths = [line.strip() for _, line in read_lines(path_list)]
    if not any(paths):
        raise DataError(f"{path_list} lists no files")
    return [locate(path, path_list) for path in paths if path]


def locate(path: str, listed_in: Source) -> Source:
    """Beside the list that names it or else from the working folder, as `find` prints paths."""
    beside = Path(listed_in).parent / os.path.expanduser(path)
    return Path(path) if os.path.exists(path) and not os.path.exists(beside) else beside


def _file_name(source: Source) -> str:
    return os.fsencode(os.path.basename(source)).decode(errors="backslashreplace")


def _strip(name: str, extensions: Sequence[str]) -> str:
    stem, _, extension = name.rpartition(".")
    return _strip(stem, extensions) if stem and extension.lower() in extensions else name
