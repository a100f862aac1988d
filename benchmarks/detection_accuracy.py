"""Missed, false and exact arrays against CRISPRdb, beside MinCED, diced and PILER-CR."""

import argparse
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import diced

from common import data_folder, print_table
from crisprsift.core.arrays import Array
from crisprsift.detection import DetectionOptions
from crisprsift.filtering.options import FilterOptions
from crisprsift.filtering.rules import filter_arrays
from crisprsift.formats.delimited import Table
from crisprsift.formats.sequences import read_contigs
from crisprsift.importing import import_arrays
from crisprsift.steps.detection import find_in_contigs
from crisprsift.training.simulation import fragments
from crisprsift.training.truth import Loci, Locus, Truth, is_set_aside
from crisprsift.training.validator_examples import candidates_in_windows, cas_loci, public_examples
from crisprsift.validation.options import ValidationOptions
from crisprsift.validation.validator import Validator
from held_out import CrossValidated
from scoring import as_loci, score

# About five copies.
SHORT_ARRAY = 350

Contigs = list[tuple[str, str]]
# A detector gives loci on the contigs that it was handed.
Detector = Callable[[Contigs, str], Iterable[Locus]]


def ours(keep: Callable[[list[Array]], Iterable[Array]], options: DetectionOptions | None = None) -> Detector:
    return lambda contigs, sample: as_loci(keep(find_in_contigs(contigs, options, sample))).loci


def preset(name: str) -> Detector:
    validator = Validator(ValidationOptions.preset(name))
    rules = FilterOptions.preset(name)
    return ours(
        lambda arrays: validator.validate(filter_arrays(arrays, rules)), DetectionOptions.preset(name)
    )


def run_diced(contigs: Contigs, sample: str) -> Iterator[Locus]:
    for name, sequence in contigs:
        for array in diced.scan(sequence):
            yield Locus(sample, name, array.start + 1, array.end, str(array.repeats[1]))


def run_pilercr(contigs: Contigs, sample: str) -> list[Locus]:
    with tempfile.TemporaryDirectory() as folder:
        fasta, report = Path(folder, "in.fna"), Path(folder, "out.txt")
        fasta.write_text("".join(f">{name}\n{sequence}\n" for name, sequence in contigs))
        subprocess.run(["pilercr", "-in", fasta, "-out", report, "-noinfo", "-quiet"], check=True)
        return as_loci(import_arrays([report], sample).arrays).loci


def call_all(detectors: dict[str, Detector], truth: Truth, contig_length: int | None) -> dict[str, Loci]:
    """Each detector's calls on every genome, whole or cut, in the genome's own coordinates."""
    calls: dict[str, list[Locus]] = {name: [] for name in detectors}
    for sample in truth.kinds:
        pieces = [
            (name, offset, piece)
            for name, sequence in read_contigs(truth.genome(sample))
            for offset, piece in fragments(sequence, contig_length or len(sequence))
        ]
        contigs = [(str(number), piece) for number, (_, _, piece) in enumerate(pieces)]
        for detector, detect in detectors.items():
            for locus in detect(contigs, sample):
                name, offset, _ = pieces[int(locus.contig)]
                calls[detector].append(
                    Locus(sample, name, offset + locus.start, offset + locus.end, locus.consensus)
                )
    return {name: Loci(loci) for name, loci in calls.items()}


def recorded_calls(truth: Truth, tool: str) -> Loci:
    rows = Table(truth.folder / "peer_calls.tsv", ("tool", "sample", "contig", "start", "end", "consensus"))
    return Loci(
        Locus(
            row.cells["sample"],
            row.cells["contig"],
            row.integer("start"),
            row.integer("end"),
            row.cells["consensus"],
        )
        for row in rows
        if row.cells["tool"] == tool
    )


def report(
    title: str, calls: dict[str, Loci], truth: Truth, is_whole: bool, with_parts: bool = False
) -> None:
    """On cut genomes an array's ends are mostly the cuts, so exact ends are not scored."""
    parts = {"": truth.kinds.keys()}
    if with_parts:
        aside = {sample for sample in truth.kinds if is_set_aside(sample)}
        parts |= {", tuned on": truth.kinds.keys() - aside, ", set aside": aside}
    rows = []
    for name, loci in calls.items():
        for part, samples in parts.items():
            result = score(loci, truth, samples)
            in_eukaryotes = sum(truth.kinds[call.sample] == "eukaryote" for call in result.false)
            exact = [f"{result.exact_share:.1%}"] * is_whole if result.n_confirmed else [""] * is_whole
            missed = f"{len(result.missed)} of {result.n_confirmed}"
            rows.append([name + part, missed, len(result.false), in_eukaryotes, *exact])
    print_table([title, "missed", "false", "of those in eukaryotes", *["exact ends"] * is_whole], rows)


def list_doubtful(calls: Loci, truth: Truth) -> None:
    """What CRISPRdb can't score: unknown repeats in short arrays, off its contigs or without any cas system."""
    with_system = {row.cells["sample"] for row in Table(truth.folder / "cas" / "systems.tsv", ["sample"])}
    short = [
        call
        for call in calls.loci
        if call.end - call.start < SHORT_ARRAY and not truth.arrays.overlapping(call)
    ]
    known = truth.are_known([call.consensus for call in short])
    print_table(
        ["short, unknown and unlisted", "kind", "has a system", "set aside", "repeat"],
        (
            [
                f"{call.sample}:{call.start}",
                truth.kinds[call.sample],
                call.sample in with_system,
                is_set_aside(call.sample),
                call.consensus,
            ]
            for call, is_known in zip(short, known, strict=True)
            if not is_known
        ),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument(
        "--pilercr", action="store_true", help="also run PILER-CR on the cut genomes (4 minutes)"
    )
    parser.add_argument(
        "--tuning-only", action="store_true", help="leave the genomes that are set aside unseen"
    )
    arguments = parser.parse_args()
    truth = Truth(data_folder())
    if arguments.tuning_only:
        truth.kinds = {sample: kind for sample, kind in truth.kinds.items() if not is_set_aside(sample)}
    examples = public_examples(truth, seed=0)
    bundled = Validator()
    keepers = {
        "cross-validated by genome": CrossValidated(examples, truth, False, arguments.threads).keep,
        "and repeat families withheld": CrossValidated(examples, truth, True, arguments.threads).keep,
        "bundled validator (trained on these genomes)": lambda arrays: bundled.validate(
            filter_arrays(arrays)
        ),
    }
    detectors = {name: ours(keep) for name, keep in keepers.items()}
    whole = detectors | {
        "find_arrays alone": ours(list),
        "--preset crisprclassify": preset("crisprclassify"),
        "--preset crf": preset("crf"),
        "diced": run_diced,
    }
    recorded = {
        "MinCED 0.4.2": recorded_calls(truth, "minced"),
        "PILER-CR 1.06": recorded_calls(truth, "pilercr"),
    }
    calls = call_all(detectors if arguments.tuning_only else whole, truth, None) | recorded
    report("whole genomes", calls, truth, is_whole=True, with_parts=not arguments.tuning_only)
    list_doubtful(calls["cross-validated by genome"], truth)

    loci = cas_loci(truth)
    candidates = candidates_in_windows(truth, loci)
    kept = {name: as_loci(keep(candidates)) for name, keep in keepers.items()}
    print_table(
        ["arrays beside cas genes", f"kept of {len(loci.loci)}"],
        ([name, sum(bool(calls.overlapping(locus)) for locus in loci.loci)] for name, calls in kept.items()),
    )

    cut = (
        dict(list(detectors.items())[:2])
        | {"diced": run_diced}
        | ({"PILER-CR 1.06": run_pilercr} if arguments.pilercr else {})
    )
    for length in (5000, 1000):
        report(f"contigs of {length // 1000} kb", call_all(cut, truth, length), truth, is_whole=False)


if __name__ == "__main__":
    main()
