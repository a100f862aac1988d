"""The validator's features, its models on disk, and training one's own."""

import json
import re
import shutil
from random import Random

import pytest
import RNA

from crisprsift.formats.table import ARRAY_COLUMNS, ArrayWriter
from crisprsift.models.storage import BUNDLED_DATA
from crisprsift.sequence.folding import TRIPLET_NAMES, fold, triplet_elements
from planting import REPEAT, annotated, contig, dna, find, make_spacers


def test_triplet_elements():
    hairpin = "GGGGAAAACCCC"
    assert fold(hairpin).dot_bracket == "((((....))))"
    shares = {
        name: share for name, share in zip(TRIPLET_NAMES, triplet_elements(hairpin), strict=True) if share
    }
    assert len(TRIPLET_NAMES) == 32
    assert shares == {
        "triplet_G_ppp": 0.2, "triplet_G_ppu": 0.1, "triplet_A_puu": 0.1, "triplet_A_uuu": 0.2,
        "triplet_A_uup": 0.1, "triplet_C_upp": 0.1, "triplet_C_ppp": 0.2,
    }  # fmt: skip


def labelled_table(path, seeds):
    """Labels that only training can know: an array is real if its spacers are short."""
    with open(path, "w") as file:
        writer = ArrayWriter(file, [*ARRAY_COLUMNS, "label"])
        for seed in seeds:
            random = Random(seed)
            spacers = make_spacers(5, random, 24 if seed % 2 else 60)
            (array,) = find(contig([dna(32, random)] * 6, spacers, seed=seed))
            writer.write(annotated(array, label=str(seed % 2)))
    return path


def test_a_forest_learns_a_users_labels_reproducibly(tool, tmp_path):
    table = labelled_table(tmp_path / "train.tsv", range(120))
    for name, threads in (("one", 1), ("two", 2)):
        tool("train_model", "validator", table, "-o", tmp_path / name, "-t", threads)
    assert (tmp_path / "one" / "model.json").read_text() == (tmp_path / "two" / "model.json").read_text()
    unseen = labelled_table(tmp_path / "test.tsv", range(120, 140))
    kept = tool("rf_validate", unseen, "--validator", tmp_path / "one").stdout.splitlines()[1:]
    assert [row.split("\t")[len(ARRAY_COLUMNS)] for row in kept] == ["1"] * 10


def test_bad_training_tables(tool, tmp_path):
    def refusal(table):
        return tool("train_model", "validator", table, "-o", tmp_path / "model", exit_code=1).stderr

    table = labelled_table(tmp_path / "train.tsv", range(6))
    assert "at least 10 real and 10 false" in refusal(table)
    table.write_text(table.read_text().replace("\t1\n", "\tmaybe\n"))
    assert "line 3: label must be 1 or 0" in refusal(table)
    assert not (tmp_path / "model").exists()


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda manifest: manifest | {"format_version": 99}, "needs a newer crisprsift"),
        (lambda manifest: manifest | {"kind": "subtype"}, "a subtype model, where a validator"),
        (lambda manifest: manifest | {"weights_sha256": "0"}, "doesn't match its checksum"),
        (lambda manifest: manifest | {"settings": {"features": ["n_repeats"]}}, "damaged model"),
        (lambda manifest: [], "damaged model"),
    ],
)
def test_a_damaged_model_is_refused(damage, message, tool, tmp_path):
    manifest = shutil.copytree(BUNDLED_DATA / "validator", tmp_path / "model") / "model.json"
    manifest.write_text(json.dumps(damage(json.loads(manifest.read_text()))))
    assert message in tool("rf_validate", "--validator", manifest.parent, exit_code=1).stderr


def test_rejected_rows_have_the_same_columns_from_either_step(tool, tmp_path):
    table = tool("find_arrays", stdin=">c\n" + contig([REPEAT] * 3, make_spacers(2, Random(0)))).stdout
    tool("filter_arrays", "--max-triplet-share", 0, "--rejected", tmp_path / "rule", stdin=table)
    tool("rf_validate", "--min-validity", 1, "--rejected", tmp_path / "forest", stdin=table)
    by_rule, by_forest = (
        [line.split("\t") for line in (tmp_path / name).read_text().splitlines()]
        for name in ("rule", "forest")
    )
    assert by_rule[0] == by_forest[0]
    assert by_rule[1][12:15] == ["", "filter_arrays", "low_complexity"]
    assert by_forest[1][13:15] == ["rf_validate", "weak_evidence"]


def test_bundled_data_stays_small():
    assert sum(file.stat().st_size for file in BUNDLED_DATA.rglob("*") if file.is_file()) < 15_000_000


def test_a_fold_is_that_of_the_rna():
    # UUCG is one of the loops that have an energy of their own.
    assert (
        fold("GGACTTCGGTCC").energy
        == round(RNA.fold("GGACUUCGGUCC")[1], 2)
        != round(RNA.fold("GGACTTCGGTCC")[1], 2)
    )


def test_validating_again_renews_novelty(tool):
    random = Random(5)
    found = tool(
        "find_arrays", stdin=">c\n" + contig([dna(34, random)] * 12, make_spacers(11, random))
    ).stdout
    valid = tool("rf_validate", stdin=found).stdout
    doubted = tool("classify", stdin=re.sub(r"\t[01]\.[0-9]{3}\t", "\t0.100\t", valid)).stdout
    assert "\tno\t" in doubted
    assert tool("rf_validate", stdin=doubted).stdout == tool("classify", stdin=valid).stdout
