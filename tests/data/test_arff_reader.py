import gzip
import json
import os
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

import pytest

import arff as liac
from wekafusion.data import read_table
from wekafusion.data.description import describe
from wekafusion.errors import InputError

INPUTS = Path(__file__).parents[1] / "fixtures" / "inputs"
EXPECTED = json.loads((INPUTS / "expected.json").read_bytes())
SOUND = [name for name, facts in EXPECTED.items() if "error" not in facts]
HEADER = "@relation r\n@attribute x numeric\n@attribute c {a,b}\n@data\n"


def milliseconds(*parts):
    return datetime(*parts, tzinfo=UTC).timestamp() * 1000


@pytest.mark.parametrize("name", SOUND)
def test_sample_files_have_their_known_counts(name):
    facts = EXPECTED[name]
    found = describe(read_table(INPUTS / name), "class" if name.startswith("class_first") else None)
    assert found.refusal is None
    assert (found.rows, len(found.columns), found.class_name) == (facts["rows"], facts["attributes"], facts["class"])
    assert (found.class_counts, found.missing_cells) == (facts["class_counts"], facts["missing_cells"])


@pytest.mark.parametrize("name", [name for name in SOUND if ".arff" in name])
def test_every_cell_and_weight_is_wekas(name, cells, weka_reads):
    content = (INPUTS / name).read_bytes()
    columns, weights = weka_reads((gzip.decompress(content) if name.endswith(".gz") else content).decode("utf-8-sig"))
    table = read_table(INPUTS / name)
    ours = cells(table)
    for read in (ours, columns):
        read.pop("received", None)  # WEKA's dates depend on the machine's time zone.
    assert list(ours.items()) == list(columns.items())
    assert table.weights.tolist() == weights


@pytest.mark.parametrize("name", ["iris", "vote", "labor", "glass", "diabetes"])
def test_real_files_agree_with_weka_and_liac(name, samples, cells, weka_reads):
    text = (samples / f"{name}.arff").read_text(encoding="utf-8")
    ours = cells(read_table(samples / f"{name}.arff"))
    assert ours == weka_reads(text)[0]
    assert [list(row) for row in zip(*ours.values(), strict=True)] == liac.loads(text)["data"]


def test_odd_but_legal_syntax_is_read_as_weka_reads_it(write, cells, weka_reads):
    text = (
        "@relation r\n@attribute x numeric {2}\n@attribute c{'?',a\u00a0b,\"q'\\101\\t\",'',<null>}\n@data\n"
        "'1.5' '?'\n.5,,a\u00a0b\nNaN,\"q'A\t\"%it's\n+1e-3,''{3}\n{1 <null>},{0.25}\n{0 ?}\n"
        "0.1000000000000000055511151231257827,?\n9007199254740993,?\n2.2250738585072011e-308,?\n"
    )
    table = read_table(write(text, "odd.arff"))
    assert (cells(table), table.weights.tolist()) == weka_reads(text)


def test_keel_values(inputs, cells):
    table = read_table(inputs / "keel_output_first.dat")
    assert [column[0] for column in cells(table).values()] == ["2", 69.4, 55.9, "brown"]
    assert table.outputs == ("Grade",)


@pytest.mark.parametrize(
    ("pattern", "value", "instant"),
    [
        ("", "2021-03-28T02:30:00", (2021, 3, 28, 2, 30)),
        ("'dd/MM/yyyy'", "01/02/1969", (1969, 2, 1)),
        ("'MMM d, yy h:mm a'", "'Mar 5, 21 3:07 PM'", (2021, 3, 5, 15, 7)),
        ("\"yyyy-MM-dd'T'HH:mm:ss.SSSZ\"", "2021-01-01T01:00:00.250+0100", (2021, 1, 1, 0, 0, 0, 250_000)),
        ("yyyyMMdd", "20211231", (2021, 12, 31)),
    ],
)
def test_dates_are_milliseconds_in_utc(pattern, value, instant, write, cells):
    path = write(f"@relation r\n@attribute d date {pattern}\n@data\n{value}\n?\n{{}}\n", "d.arff")
    assert cells(read_table(path)) == {"d": [milliseconds(*instant), None, 0]}


def test_locale_and_time_zone_change_nothing(inputs):
    script = (
        "import sys; from wekafusion.data import read_table as r; "
        "print(ascii(r(sys.argv[1]).names[-1]), r(sys.argv[2])['received'].values[0])"
    )
    settings = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "TZ": "NZST-12"}
    files = [inputs / "non_ascii_labels.arff", inputs / "id_date_string.arff"]
    printed = subprocess.check_output([sys.executable, "-c", script, *files], env=os.environ | settings, text=True)
    assert printed.split() == [ascii("avaliação"), str(milliseconds(2021, 3, 1, 15, 22))]


def test_a_plain_file_needs_neither_java_nor_pandas(samples):
    script = "import sys; from wekafusion.data import load; load(sys.argv[1]); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script, samples / "iris.arff"], text=True).split()
    assert not {"jpype", "pandas", "sklearn", "scipy", "pooch"} & set(modules)


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("broken_undeclared_value.arff", ["'gravel'", "'soil'"]),
        ("broken_short_row.arff", ["3 values found, 5 expected"]),
        ("broken_long_row.arff", ["6 values found, 5 expected"]),
        ("broken_truncated.arff", ["3 values found, 4 expected", "'mo'"]),
    ],
)
def test_broken_samples_name_file_line_and_cause(name, parts):
    with pytest.raises(InputError) as refusal:
        read_table(INPUTS / name)
    for part in [name, f"line {EXPECTED[name]['line']}", *parts]:
        assert part in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + "1,a\n\n% note\nten,b\n", "line 8, column 'x': 'ten' is not a number"),
        (HEADER + "1,z\nten,a\n1\n", "line 5, column 'c': 'z' is not among"),
        (HEADER + "1,a\n" * 30_000 + "1,z\n", "line 30005, column 'c'"),
        (HEADER + "1_000,a\n", "'1_000' is not a number"),
        (HEADER + "Infinity,a\n", "line 5, column 'x': 'Infinity' is infinite"),
        (HEADER + "-1e999,a\n", "'-1e999' is infinite or too large"),
        (HEADER + "1,'a\n", "line 5: a quote is never closed"),
        (HEADER + "1,a,{-1}\n", "weight '-1'"),
        (HEADER + "1,a,{heavy}\n", "line 5: 'heavy' is not a number"),
        (HEADER + "1,a,b,{2}\n", "3 values found, 2 expected"),
        (HEADER + "{2 a}\n", "index '2' is not between 0 and 1"),
        (HEADER + "{0 1, 0 2}\n", "index 0 occurs twice"),
        (HEADER + "{0 1, 1\n", "pairs of index and value"),
        (HEADER + "{1 z}\n", "line 5, column 'c': 'z'"),
        (HEADER + "1,\x7f\x9b[2J\n", r"'\\x7f\\x9b\[2J'"),
        (HEADER, "has no rows"),
        (" \n", "is empty"),
        ("@relation r\n@attribute x numeric\n", "no @data line"),
        ("@relation r\n@attribute leaf size numeric\n@data\n", "line 2, column 'leaf': 'size' is not a type"),
        ("@relation r\n@attribute c {a,a}\n@data\n", "'a' is declared twice"),
        ("@relation r\n@attribute c {a,b\n@data\n", "line 2, column 'c': the list of labels is never closed"),
        ("@relation r\n@attribute b relational\n", "multi-instance"),
        ("@relation r\n@attribute x real\n@attribute x real\n@data\n1,2\n", "more than one column is named 'x'"),
        ("@relation r\n@attribute d date yyyy-MM-dd\n@data\n2021-02-30\n", "line 4, column 'd': '2021-02-30' is not"),
        ("@relation r\n@attribute d date yyyy-MM-dd\n@data\ntoday\n", "'today' is not a date"),
        ("@relation r\n@attribute x real\n@outputs y\n@data\n", "line 3: 'y' is not a declared attribute"),
    ],
    ids=lambda value: value[-30:],
)
def test_faults_are_named(text, message, write):
    with pytest.raises(InputError, match=message):
        read_table(write(text, "bad.arff"))


def test_unreadable_sources_are_named(write, tmp_path):
    for source, message in [
        (write(gzip.compress(HEADER.encode())[:-9], "cut.arff.gz"), "Cannot read .*cut.arff.gz"),
        (write(b"\x89PNG\r\n\x1a\n\0\0", "picture.csv"), "not plain text"),
        (write("x", "old.xls"), "Save the table as CSV"),
        (tmp_path, "is a folder"),
        ("irs", "There is no file irs.*Did you mean 'iris'"),
    ]:
        with pytest.raises(InputError, match=message):
            read_table(source)
