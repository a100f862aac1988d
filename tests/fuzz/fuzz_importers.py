"""Other detectors' results: what is imported makes a valid table, and equals the contig."""

from contextlib import suppress

import atheris

with atheris.instrument_imports(include=["crisprsift"]):
    from harness import FIXTURES, as_file, check_round_trip, fuzz, mutate_text

    from crisprsift.core.errors import DataError
    from crisprsift.formats.sequences import read_contigs
    from crisprsift.importing import import_arrays

FASTA = FIXTURES / "toy.fna"
CONTIGS = dict(read_contigs(FASTA))


def check(data):
    with suppress(DataError):
        check_round_trip(import_arrays([as_file(data)], "s").arrays)
    arrays = import_arrays([as_file(data)], "s", FASTA).arrays
    check_round_trip(arrays)
    for array in arrays:
        assert array.sequence == CONTIGS[array.contig][array.start - 1 : array.end]


fuzz(check, [file.read_bytes() for file in sorted(FIXTURES.iterdir())], mutate_text)
