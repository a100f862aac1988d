import pytest

from crisprsift.core.errors import DataError
from crisprsift.formats.repeat_tables import RepeatList, read_reference
from crisprsift.training.subtype_data import read_labelled

A, B = "GTTTTAGAGCTATGCTGTTTTGAATGGTCCCAAAAC", "GTGTTCCCCGCGCCAGCGGGGATAAACCG"


def blocks(repeat, size=10, separator=" "):
    return separator.join(repeat[at : at + size] for at in range(0, len(repeat), size))


def saved(tmp_path, text):
    path = tmp_path / "input"
    path.write_bytes(text.encode("latin-1"))
    return path


@pytest.mark.parametrize(
    "text",
    [
        f"{A}\n{B}",
        f"{A.lower()}\r\n\r\n {B} \r\n",
        f"{A}\n{B.replace('T', 'U')}\n",
        f"My repeats, batch 2\n\n{A}\n# from E. coli\n{B}\n",
        f"Repeats\n{A}\n{B}\n",
        f"DNA\n{A},\n{B},\n",
        f"A,{A},3\nB,{B},4\n",
        f"id\tcrRNA\nx\t{A}\ny\t{B}\n",
        f'Title\n"Name";"Repeat"\n"x";"{A}"\n;\n"y";"{B}"\n',
        f"spacer,consensus\n{B},{A}\n{A},{B}\n",
        f"S. mutans {A} 12\nrep2 {B} (strain K-12)\n",
        f"ATCC-25922,{A}\nATCC-700,{B}\n",
        f"ATCC\t{A}\tNA\nCAT\t{B}\tA\n",
        f"A catalog of CRISPR DNA and RNA at Canton\n{A}\n{B}\n",
        f"Title\n>a first\n{A[:20]}\n{A[20:]}\n\n>a\n{B}",
    ],
)
def test_lists_as_people_save_them(tmp_path, text):
    assert [row["repeat"] for row in RepeatList(saved(tmp_path, text))] == [A, B]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{A}X\n{B}\n", "line 1: the repeat is not DNA"),
        (f"{A}\nhello\n", "line 2: the repeat is not DNA"),
        (f"{A},{B}\n", "line 1: can't tell the repeat.*two repeats"),
        (f"{A} {B}\n", "line 1: .* may be two repeats"),
        (f"{A[:23]} {B[:23]}\n", "line 1: .* may be two repeats"),
        (f"{blocks(A)} {blocks(B)}\n", "line 1: .* may be two repeats"),
        (f"name,repeat\nx,{A} {B}\n", "line 2: .* may be two repeats"),
        (f"{B[:22]},{B[22:]}\n", "line 1: can't tell the repeat.*one in pieces"),
        (f"{B[:26]}\t{B[26:]}\n", "line 1: can't tell the repeat.*one in pieces"),
        (f"{blocks(A, separator=';')};x\n{B}\n", "line 1: can't tell the repeat.*one in pieces"),
        (f"A {A}\n", "line 1: .*'A' may be a name"),
        (f"CAT {blocks(A)}\n", "line 1: .*'CAT' may be a name"),
        (f"E. coli ATCC {A}\n", "line 1: .*'ATCC' may be a name"),
        (f"{A} ATCC 25922\n", "line 1: .*'ATCC' may be a name"),
        (f"{A} cat\n", "line 1: .*'cat' may be a name"),
        (f"{blocks(B[:-1] + 'Z')}\n{A}\n", "line 1: the repeat is not DNA"),
        (f"{blocks(B[:12] + '4' + B[13:])}\n{A}\n", "line 1: the repeat is not DNA"),
        (f"rep1:{blocks(A, 3)}\n{B}\n", "line 1: the repeat is not DNA"),
        (f"first_{blocks(B)}(E.coli)\n{A}\n", "line 1: the repeat is not DNA"),
        (f"5'-{blocks(B)}-3'\n{A}\n", "line 1: the repeat is not DNA"),
        (f"{A}\nsome words\n", "line 2: .*nothing there is DNA"),
        (f">a\n>b\n{B}\n", "line 1: the repeat is empty"),
        (f"name,repeat\nx,\ny,{B}\n", "line 2: the repeat is empty"),
        (f">genome\n{A * 10}\n", "line 1: too long"),
        (f"{A * 10}\n", "line 1: 360 nt is too long"),
        ("some words\n", "no repeats"),
    ],
)
def test_bad_lists_name_the_line(tmp_path, text, message):
    with pytest.raises(DataError, match=message):
        list(RepeatList(saved(tmp_path, text)))


@pytest.mark.parametrize(
    "layout",
    [
        "{}\n{}\n",
        "My repeats\n{}\n{}",
        "rep1 {}\nrep2 {} 14\n",
        "A,{},3\nB,{},4\n",
        'name;repeat\nx;"{}"\ny;{}\n',
        "Repeat\n{}\n{}\n",
        ">a\n{}\n>b\n{}\n",
    ],
)
@pytest.mark.parametrize(
    "typed",
    [
        blocks,
        lambda repeat: blocks(repeat, 3),
        lambda repeat: blocks(repeat.lower(), 7, "\u00a0"),
        lambda repeat: blocks(repeat.replace("T", "U"), 5, "  "),
        lambda repeat: f"{repeat[:18]} {repeat[18:]}",
        lambda repeat: f"{repeat[:5]} {repeat[5:11]} {repeat[11:-2]} {repeat[-2:]}",
    ],
)
def test_the_pieces_of_a_repeat_are_joined(tmp_path, layout, typed):
    (tmp_path / "list").write_text(layout.format(typed(A), typed(B)), "utf-8")
    assert [row["repeat"] for row in RepeatList(tmp_path / "list")] == [A, B]


def test_blocks_may_be_long_tabbed_or_hold_ambiguous_bases(tmp_path):
    long, ambiguous = A + B[:11], B[:21] + "RY" + B[23:]
    text = "\n".join([blocks(long, 3), blocks(B, separator="\t"), blocks(ambiguous)])
    assert [row["repeat"] for row in RepeatList(saved(tmp_path, text))] == [long, B, ambiguous]


@pytest.mark.parametrize("at", range(1, len(B)))
def test_a_space_anywhere_never_costs_a_base(tmp_path, at):
    listed = RepeatList(saved(tmp_path, f"{B[:at]} {B[at:]}\n"))
    if 4 < at < len(B) - 1:
        assert [row["repeat"] for row in listed] == [B]
    else:
        with pytest.raises(DataError, match="may be a name"):
            list(listed)
    assert [row["repeat"] for row in RepeatList(saved(tmp_path, f"repeat\n{B[:at]} {B[at:]}\n"))] == [B]


def test_pieces_are_joined_in_reference_and_training_tables(tmp_path):
    table = saved(tmp_path, f"repeat,subtype\n{blocks(A)},II-A\n{B[:18]} {B[18:]},I-E\n")
    assert [entry.repeat for entry in read_reference(table)] == [A, B]
    assert read_labelled(table) == {A: "II-A", B: "I-E"}


def test_reference_in_the_layout_of_crisprdb(tmp_path, caplog):
    text = (
        "Specie\tRefSeq\tCrisprBegin\tCrisprEnd\tDRSeqData\n"
        f"Odd one\tNC_1\t1\t90\t{A}\xe9\nStrain two\tNC_2\t5\t300\t{B}\nStrain three\tNC_3\t7\t99\t{B}\n"
    )
    assert read_reference(saved(tmp_path, text)) == [("Strain two", "NC_2", "5-300", "", B, None)]
    assert "line 2" in caplog.text


def test_reference_without_any_repeat_is_refused(tmp_path):
    with pytest.raises(DataError, match="line 2: the repeat is not DNA"):
        read_reference(saved(tmp_path, "repeat\nunknown\n"))
