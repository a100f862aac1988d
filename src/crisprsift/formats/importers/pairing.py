"""Which result files, and which assembly, make up each sample."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from crisprsift.core.errors import UsageError
from crisprsift.formats.importers.folders import result_in
from crisprsift.formats.importers.naming import (
    FLAT_FILE_EXTENSIONS,
    RESULT_EXTENSIONS,
    assembly_of,
    named_result,
    unpaired,
)
from crisprsift.formats.importers.recognition import Part, read_calls
from crisprsift.formats.samples import (
    Sample,
    check_names,
    collect_samples,
    list_files,
    listed,
    locate,
    read_sheet,
)
from crisprsift.formats.streams import Source, is_pipe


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
    named = [each for source in listed(results, path_list) for each in _results(source)]
    files = [file for _, file in named]
    owned: dict[str, list[Source]] = {}
    jobs = []
    for own_name, file in named:
        if assemblies:
            for sample, part in _by_assembly(own_name, file, assemblies):
                owned.setdefault(sample, []).append(part)
        else:
            jobs.append(Job(own_name, [file], None))
    jobs += [Job(sample, its_files, assemblies[sample]) for sample, its_files in owned.items()]
    if sheet:
        jobs += _sheet_jobs(sheet, assemblies)
    if name is not None and jobs:
        if sheet or len({job.fasta for job in jobs}) > 1:
            raise UsageError("--sample names the results of one assembly: use --sample-sheet for several")
        jobs = [Job(name.strip(), files, jobs[0].fasta)]
    check_names(Sample(job.sample, job.results[0]) for job in jobs)
    return jobs


def _results(source: Source) -> list[Sample]:
    """One run's folder is one result, named after the folder. Any other folder stands for its files."""
    if result := result_in(source):
        return [Sample(Sample.from_path(os.path.abspath(source)).name, result)]
    files = list_files([source], None, RESULT_EXTENSIONS, FLAT_FILE_EXTENSIONS)
    return [named_result(file) for file in files]


def _sheet_jobs(sheet: Source, assemblies: Mapping[str, Source]) -> list[Job]:
    jobs = []
    for row in read_sheet(sheet, "arrays"):
        sample, result = row.cells["sample"], locate(row.cells["arrays"], sheet)
        fasta = locate(row.cells["fasta"], sheet) if row.cells.get("fasta") else None
        if assemblies and not fasta:
            if not (paired := assembly_of(sample, assemblies)):
                raise unpaired(result)
            fasta = assemblies[paired]
        jobs.append(Job(sample, [result_in(result) or result], fasta))
    return jobs


def _by_assembly(name: str, file: Source, assemblies: Mapping[str, Source]) -> list[tuple[str, Source]]:
    """A result goes whole with one assembly, unless its rows are named after several, as CRISPRidentify's."""
    if paired := assembly_of(name, assemblies):
        return [(paired, file)]
    calls = [] if is_pipe(file) else read_calls(file)
    inputs = dict.fromkeys(call.contig for call in calls if call.format == "crispridentify")
    # It drops what follows a dot in a file's name, so `GCF_1` may stand for `GCF_1.2_genomic`.
    stems = defaultdict(list)
    for sample in assemblies:
        stems[sample.partition(".")[0]].append(sample)
    parts: list[tuple[str, Source]] = []
    for each in inputs:
        paired = assembly_of(each, assemblies) or (stems[each][0] if len(stems[each]) == 1 else "")
        if not paired:
            raise unpaired(f"{each}, in {file}")
        parts.append((paired, Part(file, each)))
    if not parts and (calls or is_pipe(file)):
        raise unpaired(file)
    return parts
