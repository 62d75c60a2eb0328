"""CSV, TSV, Excel and Parquet."""

import gzip
import sys
from datetime import UTC, datetime

import openpyxl
import pandas as pd
import pytest

from wekafusion.data import read_table
from wekafusion.errors import InputError

CLEAN = "size,count,kind\n1.5,3,süß\n22.25,,sauer\n-3,5,süß\n4,6,sauer\n"
CELLS = {"size": [1.5, 22.25, -3, 4], "count": [3, None, 5, 6], "kind": ["süß", "sauer", "süß", "sauer"]}
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


def each_line(change, text=CLEAN):
    return "".join(change(line) + "\n" for line in text.splitlines())


SAME_TABLE = {
    "clean": CLEAN,
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old mac": CLEAN.replace("\n", "\r"),
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "decomposed accents": CLEAN.replace("ü", "u\u0308", 1),
    "bars": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",,", ",NA,").replace(",", "  "),
    "european": EUROPEAN,
    "european with title": "Tasting, autumn\n\n" + EUROPEAN,
    "sep line": "sep=;\n" + EUROPEAN,
    "quoted decimal commas": each_line(lambda line: '"' + line.replace(";", '","') + '"', EUROPEAN),
    "padded": CLEAN.replace(",", " , "),
    "trailing separator": each_line(lambda line: line + ","),
    "trailing separator below the header": each_line(lambda line: line + ",").replace("kind,", "kind"),
    "empty first column": each_line(lambda line: "," + line),
    "empty rows": CLEAN.replace("\n-3", "\n,,\n \n\n-3") + ",,\n",
    "title": "Tasting,,\n,,\n" + CLEAN,
    "title with commas": "Tasting, autumn, 2024\n\n" + CLEAN,
    "comments": "# one, two, three\n# four, five, six\n" + CLEAN,
    "empty line below the header": CLEAN.replace("kind\n", "kind\n\n"),
    "export details": "Exported,2024-05-01,\nBy,the lab,\n" + CLEAN,
    "group names": "measures,,result\n" + CLEAN,
    "units": CLEAN.replace("1.5", "1.5 kg").replace(".25", ".25 kg").replace("-3", "−3 kg").replace("4,", "4 kg,"),
    "weka": CLEAN.replace("süß", "'süß'").replace(",,", ",?,"),
    **{word: CLEAN.replace(",,", f",{word},") for word in ["NA", "n/a", "NaN", "NULL", "None", "-", ".", "#DIV/0!"]},
}


@pytest.mark.parametrize("form", SAME_TABLE)
def test_a_table_reads_the_same_however_it_was_saved(form, write, cells):
    assert cells(read_table(write(SAME_TABLE[form]))) == CELLS


def test_gzipped_csv(write, cells):
    table = read_table(write(gzip.compress(CLEAN.encode()), "fruit.CSV.gz"))
    assert (table.name, cells(table)) == ("fruit", CELLS)


def test_a_guessed_encoding_is_reported(write):
    assert "windows-1252" in read_table(write(SAME_TABLE["windows"])).notices[0]
    assert read_table(write(CLEAN)).notices == ()


@pytest.mark.parametrize(
    "text",
    [
        '"","x","say"\n"3",1.5,"a ""b"""\n"1",NA,"c"\n"2",2,"c"\n',
        '"";"x";"say"\n"3";1,5;"a ""b"""\n"1";NA;"c"\n"2";2;"c"\n',
        '"x" "say"\n"3" 1.5 "a \\"b\\""\n"1" NA "c"\n"2" 2 "c"\n',
        'x\tsay\n3\t1.5\ta "b"\n1\tNA\tc\n2\t2\tc\n',
    ],
    ids=["write.csv", "write.csv2", "write.table", "write.table without quotes"],
)
def test_files_as_r_writes_them(text, write, cells):
    assert cells(read_table(write(text))) == {"row names": [3, 1, 2], "x": [1.5, None, 2], "say": ['a "b"', "c", "c"]}


def test_a_file_without_a_header_loses_no_row(write, cells):
    table = read_table(write(CLEAN.partition("\n")[2]))
    assert cells(table) == {f"column {at}": column for at, column in enumerate(CELLS.values(), 1)}
    assert "holds values, not names" in table.notices[0]


@pytest.mark.parametrize("header", ["400,410,kind", "0,1,2", "size,count,süß"])
def test_headers_that_resemble_values(header, write):
    assert read_table(write(CLEAN.replace("size,count,kind", header))).names == tuple(header.split(","))


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ('x,y\n"1,234.5",a\n"12,000",a\n', [1234.5, 12000]),
        ("x;y\n1.234,5;a\n12 000;a\n", [1234.5, 12000]),
        ('x,y\n"1,234",0.5\n950,1\n', [1234, 950]),
        ("x;y\n1.234;0,5\n950;1\n", [1234, 950]),
        ("x;y\n1,234;a\n950;a\n", [1.234, 950]),
        ("x,y\n1.234,a\n950,a\n", [1.234, 950]),
        ("x,y\n$3.50,a\n$4,a\n", [3.5, 4]),
        ("x;y\n12,5 %;a\n4 %;a\n", [12.5, 4]),
    ],
)
def test_thousands_and_units(text, numbers, write, cells):
    assert cells(read_table(write(text)))["x"] == numbers


def test_words_that_only_resemble_missing_or_numbers_stay_text(write, cells):
    found = cells(read_table(write("a,b,c,d\nNone,1_0,2 kg,-\nNa,2_0,3 lb,+\nNA,1_0,2 kg,-\n")))
    assert found == {
        "a": ["None", "Na", None],
        "b": ["1_0", "2_0", "1_0"],
        "c": ["2 kg", "3 lb", "2 kg"],
        "d": [*"-+-"],
    }


@pytest.mark.parametrize(
    "pair",
    [
        ("2024-02-01", "2024-03-25"),
        ("2024-02-01T01:00:00+01:00", "2024-03-25 00:00"),
        ("01/02/2024", "25/03/2024"),
        ("2/1/24", "3/25/24"),
        ("01.02.2024", "25.03.2024"),
        ("1-Feb-24", "25-Mar-24"),
    ],
)
def test_dates(pair, write, cells):
    expected = [datetime(2024, *day, tzinfo=UTC).timestamp() * 1000 for day in [(2, 1), (3, 25)]]
    assert cells(read_table(write("when,y\n{},a\n{},b\n".format(*pair))))["when"] == expected


def test_day_and_month_are_never_guessed(write):
    table = read_table(write("when,y\n01/02/2024,a\n03/04/2024,b\n"))
    assert table["when"].kind == "text"
    assert "day and month cannot be told apart in 'when'" in table.notices[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN + "1,2\n", "line 6: 2 values found, 3 expected.*'kind'"),
        (CLEAN + "1,5,2,süß\n", "line 6: 4 values found, 3 expected"),
        (CLEAN + "1,5,2,\n", "line 6: 4 values found, 3 expected"),
        (each_line(lambda line: line + ",") + "1,5,2,süß\n", "line 6: 4 values found, 3 expected"),
        ("x,y\n1,5,a\n2,5,b\n3,5,a\n", "line 2: 3 values found, 2 expected"),
        ('x,y\n1,"two\nlines"\n\n2,a\n3\n', "line 6: 1 value found"),
        (CLEAN + '1,2,"open\n3,4,süß\n', "line 6: a quote is never closed"),
        ('x,y\n950,a\n"1,234",b\n', "line 3, column 'x': '1,234' has a comma"),
        ("x,x,y\n1,2,a\n", "more than one column is named 'x'"),
        ("x,y\n1,5,2,5,a\n2,5,3,5,a\n", "line 2: 5 values found, 2 expected"),
        (CLEAN + CLEAN, "line 6: the header is repeated"),
        ("x,y\n", "no rows"),
        (",,\n,,\n", "is empty"),
    ],
    ids=lambda value: value[-25:],
)
def test_faults_are_named(text, message, write):
    with pytest.raises(InputError, match=message):
        read_table(write(text))


def test_excel_with_a_cover_sheet_and_a_title(tmp_path, cells):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet("tasting")
    days = [datetime(2024, 1, day) for day in range(1, 5)]
    for row in [[], ["Tasting"], [], [*CELLS, "day"], *zip(*CELLS.values(), days, strict=True)]:
        sheet.append(row)
    book.save(tmp_path / "book.xlsx")
    table = read_table(tmp_path / "book.xlsx")
    assert cells(table) == CELLS | {"day": [day.replace(tzinfo=UTC).timestamp() * 1000 for day in days]}
    assert table.lines.tolist() == [5, 6, 7, 8]
    assert "'tasting' was read" in table.notices[0]


def test_parquet(tmp_path, cells):
    pd.DataFrame(CELLS).to_parquet(tmp_path / "t.parquet")
    assert cells(read_table(tmp_path / "t.parquet")) == CELLS


@pytest.mark.parametrize("name", ["t.xlsx", "t.parquet"])
def test_a_damaged_binary_file_is_refused(name, write):
    with pytest.raises(InputError, match=f"Cannot read .*{name}"):
        read_table(write(CLEAN, name))


def test_a_missing_extra_is_named(write, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(InputError, match=r"pip install 'wekafusion\[parquet\]'"):
        read_table(write("", "t.parquet"))
