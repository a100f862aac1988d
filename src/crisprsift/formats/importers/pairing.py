"""Which result files, and which assembly, make up each sample."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from crisprsift.core.errors import UsageError
from crisprsift.formats.samples import (
    SEQUENCE_EXTENSIONS,
    Sample,
    check_names,
    collect_samples,
    list_files,
    locate,
    read_sheet,
)
from crisprsift.formats.streams import Source

RESULT_EXTENSIONS = ("txt", "out", "gff", "gff3", "json", "tsv", "csv", "tab", "crisprs", "crispr")


class Job(NamedTuple):
    sample: str
    results: list[Source]
    fasta: Source | None


def plan_imports(
    results: Sequence[Source],
    fastas: Sequence[Source] = (),
    *,
    name: str | None = None,
    sheet: Source | None = None,
    path_list: Source | None = None,
) -> list[Job]:
    """A result takes its assembly's sample if it has one, and its own file's name if not."""
    assemblies = dict(collect_samples(fastas))
    files = list_files(results, path_list, RESULT_EXTENSIONS)
    owned: dict[str, list[Source]] = {}
    jobs = []
    for file in files:
        own_name = Sample.from_path(file, (*RESULT_EXTENSIONS, *SEQUENCE_EXTENSIONS)).name
        if assemblies:
            owned.setdefault(_assembly_of(own_name, file, assemblies), []).append(file)
        else:
            jobs.append(Job(own_name, [file], None))
    jobs += [Job(sample, its_files, assemblies[sample]) for sample, its_files in owned.items()]
    if sheet:
        jobs += _sheet_jobs(sheet, assemblies)
    if name is not None:
        if sheet or len({job.fasta for job in jobs}) > 1:
            raise UsageError("--sample names the results of one assembly: use --sample-sheet for several")
        jobs = [Job(name.strip(), files, jobs[0].fasta)]
    check_names(Sample(job.sample, job.results[0]) for job in jobs)
    return jobs


def _sheet_jobs(sheet: Source, assemblies: Mapping[str, Source]) -> list[Job]:
    jobs = []
    for row in read_sheet(sheet, "arrays", ("result", "results", "file", "path", "fasta")):
        sample, result = row.cells["sample"], locate(row.cells["arrays"], sheet)
        fasta = locate(row.cells["fasta"], sheet) if row.cells.get("fasta") else None
        if assemblies and not fasta:
            fasta = assemblies[_assembly_of(sample, result, assemblies)]
        jobs.append(Job(sample, [result], fasta))
    return jobs


def _assembly_of(name: str, file: Source, assemblies: Mapping[str, Source]) -> str:
    """The only assembly, or the longest name that the result's starts with: `K12` for `K12_minced`."""
    if len(assemblies) == 1:
        return next(iter(assemblies))
    for prefix in (name, *reversed([name[: cut.start()] for cut in re.finditer("[._-]", name)])):
        if prefix in assemblies:
            return prefix
    raise UsageError(f"no --fasta file is named like {file}: pair them in a --sample-sheet")
