"""A guard on the whole pipeline over the public genomes.

The bundled validator was trained on them, so this is no measure of accuracy: benchmarks/ cross-validates.
"""

from crisprsift.formats.table import ArrayReader
from crisprsift.training.truth import Truth
from scoring import as_loci, score


def test_missed_false_and_exact_arrays(data, tool, tmp_path):
    tool("crisprsift", "run", data / "genomes", "--no-report", "-o", tmp_path)
    result = score(as_loci(ArrayReader(tmp_path / "arrays.tsv")), Truth(data))
    assert len(result.missed) <= 2
    assert len(result.false) == 0
    assert len(result.inexact) <= 43
