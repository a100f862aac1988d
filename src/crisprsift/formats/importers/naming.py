"""What the names of result files say, without opening them."""

import re
from collections.abc import Collection

from crisprsift.core.errors import UsageError
from crisprsift.formats.samples import SEQUENCE_EXTENSIONS, Sample
from crisprsift.formats.streams import Source

RESULT_EXTENSIONS = ("txt", "out", "gff", "gff3", "json", "tsv", "csv", "tab", "crisprs", "crispr")
# Beside other results these are the assemblies, so a folder's are taken only if it holds no other.
FLAT_FILE_EXTENSIONS = ("gb", "gbk", "gbff", "genbank", "embl")


def named_result(file: Source) -> Sample:
    return Sample.from_path(file, (*RESULT_EXTENSIONS, *SEQUENCE_EXTENSIONS))


def assembly_of(name: str, assemblies: Collection[str]) -> str:
    """The only assembly, or the longest name that the result's starts with: `K12` for `K12_minced`."""
    if len(assemblies) == 1:
        return next(iter(assemblies))
    prefixes = (name, *reversed([name[: cut.start()] for cut in re.finditer("[._-]", name)]))
    return next((prefix for prefix in prefixes if prefix in assemblies), "")


def unpaired(file: Source, flag: str = "--fasta") -> UsageError:
    return UsageError(f"no {flag} file is named like {file}: pair them in a --sample-sheet")
