"""A table or a step is declared once, and the rest follows."""

import io
import tempfile
from dataclasses import replace
from typing import NamedTuple

import pytest

from crisprsift.core.errors import DataError
from crisprsift.core.findings import GenePlace, KeyKmer
from crisprsift.core.options import Options
from crisprsift.core.threads import ordered_map
from crisprsift.formats.cells import INTEGER, Column, Layout
from crisprsift.formats.samples import Sample
from crisprsift.formats.table import ARRAY_COLUMNS, ArrayReader, ArrayWriter
from crisprsift.results.sorting import SortedRows
from crisprsift.results.tables import ResultTable
from crisprsift.steps.base import Context, SampleStep
from made_up_result import PLUS
from planting import annotated, bare


def test_records_survive_a_table(tmp_path):
    assert PLUS.cas.genes[2] == GenePlace("cas2", 401, 480, "-")
    assert PLUS.subtyping.key_kmers == (KeyKmer("TCCCC", 5, "+"), KeyKmer("GGGGA", 18, "-"))
    assert (PLUS.subtyping.strain.edits, PLUS.subtyping.is_novel) == (1, False)
    text = io.StringIO()
    ArrayWriter(text, [*ARRAY_COLUMNS, *PLUS.annotations]).write(PLUS)
    (tmp_path / "arrays.tsv").write_text(text.getvalue())
    assert list(ArrayReader(tmp_path / "arrays.tsv")) == [PLUS]


def test_a_column_of_a_step_that_has_not_run_is_the_users():
    array = annotated(bare(PLUS), type="soil", novel="perhaps", source="river")
    assert (array.subtyping, array.origin) == (None, None)
    assert array.annotations == {"type": "soil", "novel": "perhaps", "source": "river"}


def test_a_damaged_list_is_named():
    with pytest.raises(DataError, match="cas_genes must be a list of name:start-end:strand"):
        annotated(PLUS, cas_genes="cas3:10")


def test_a_table_sorts_by_its_own_key(tmp_path):
    class Hit(NamedTuple):
        target: str
        mismatches: int

    layout = Layout(Hit, target=Column("target"), mismatches=Column("mismatches", INTEGER))
    table = ResultTable("hits", "", layout.columns, layout.names, ("mismatches", "target"), layout.cells)
    with tempfile.TemporaryFile() as spool:
        rows = SortedRows(table, table.names, spool)
        for hit in Hit("a", 10), Hit("c", 9), Hit("b", 9):
            rows.add(table.cells(hit))
        rows.write(tmp_path / table.file)
    assert (tmp_path / "hits.tsv").read_text().split() == [
        "target",
        "mismatches",
        "b",
        "9",
        "c",
        "9",
        "a",
        "10",
    ]


def test_a_sample_step_sees_samples_without_arrays_too():
    class Count(SampleStep):
        options_type = Options

        def apply_to_samples(self, samples, context):
            return ((sample.name, len(arrays)) for sample, arrays in samples)

    context = Context([Sample(name, name) for name in "abcde"], {})
    arrays = [replace(PLUS, sample=name) for name in "bbd"]
    assert dict(Count().apply(arrays, context)) == {"a": 0, "b": 2, "c": 0, "d": 1, "e": 0}


@pytest.mark.parametrize("threads", [1, 3])
def test_threads_keep_the_order_and_read_only_a_little_ahead(threads):
    items = iter(range(1000))
    results = ordered_map(str, items, threads, ahead=2)
    assert [next(results) for _ in range(20)] == list(map(str, range(20)))
    assert next(items) <= 20 + 2 * threads
