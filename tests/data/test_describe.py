import json
import sys

import pytest

from wekafusion.cli import main


@pytest.fixture
def run(monkeypatch, capsys):
    def describe(*arguments):
        monkeypatch.setattr(sys, "argv", ["wekafusion", "describe", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code or 0, *capsys.readouterr()

    return describe


def test_json_holds_the_counts_and_notices_go_to_standard_error(run, inputs):
    expected = json.loads((inputs / "expected.json").read_bytes())["unused_and_missing_labels.arff"]
    del expected["note"]
    code, out, err = run(inputs / "unused_and_missing_labels.arff", "--json")
    assert (code, json.loads(out)) == (0, expected)
    assert "Left out 3 rows" in err


def test_the_text_shows_what_was_read_and_decided(run, inputs):
    code, out, _ = run(inputs / "id_date_string.arff", "--keep", "id")
    rows = {line.split()[0]: line.split()[1:] for line in out.splitlines()[:15] if line}
    assert code == 0
    assert out.startswith("id_date_string: 30 rows, 6 columns, 2 missing cells")
    assert rows["id"] == ["numeric", "0", "30", "feature"]
    assert (rows["remark"][-2:], rows["Class:"], rows["fixed"]) == (["left", "out"], ["result"], ["17"])
    assert "Column 'remark': left out as free text" in out


def test_a_file_is_described_even_if_its_class_would_be_refused(run, samples):
    code, out, _ = run(samples / "iris.arff", "--class", "sepallength")
    assert code == 0
    assert "Likely columns: 'class'" in out


def test_a_broken_file_exits_with_2(run, inputs):
    code, out, err = run(inputs / "broken_long_row.arff")
    assert (code, out) == (2, "")
    assert "line 26" in err


def test_text_from_the_file_stays_text(run, write):
    _, out, err = run(write("[bold]x[/bold],\x1b[2Jy\n1.5,\x1b[31ma\n2.5,b\n"))
    assert "[bold]x[/bold]" in out
    assert "\x1b" not in out + err
