import pytest

from crisprsift.core.errors import DataError
from crisprsift.formats.repeat_tables import RepeatList, read_reference

A, B = "GTTTTAGAGCTATGCTGTTTTGAATGGTCCCAAAAC", "GTGTTCCCCGCGCCAGCGGGGATAAACCG"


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
        (f"{A},{B}\n", "line 1: can't tell the repeat"),
        (f"{A}\n{B[:10]} {B[10:]}\n", "line 2: can't tell the repeat"),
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
