"""Array tables: what is read can be written, read again and exported."""

import io
from contextlib import suppress

import atheris

from planting import annotated

with atheris.instrument_imports(include=["crisprsift"]):
    from harness import as_file, as_table, check_round_trip, fuzz, mutate_text

    from crisprsift.core.arrays import Array
    from crisprsift.core.errors import DataError
    from crisprsift.formats.exports import EXPORTERS
    from crisprsift.formats.table import ArrayReader

WIDTHS = {"gff3": 9, "minced-gff": 9, "bed": 12}


def check(data):
    arrays = list(ArrayReader(as_file(data)))
    check_round_trip(arrays)
    for name, export in EXPORTERS.items():
        stream = io.StringIO()
        with suppress(DataError):
            export(arrays, stream)
        rows = [line for line in stream.getvalue().split("\n") if line and not line.startswith("##")]
        assert name not in WIDTHS or all(row.count("\t") + 1 == WIDTHS[name] for row in rows)


array = Array("s", "c", 1, 8, 2, "GTC", ("GTC", "GTA"), ("AC",), "T", "G", ("degenerate_last",))
seed = as_table(
    [annotated(array, strand="-", subtype="I-E", probability="0.5", strain_repeat="GAC", note='"a')]
)
fuzz(check, [seed, seed * 2, seed.replace(b"GTC,GTA", b'"GTC,GTA"').replace(b"\t", b",")], mutate_text)
