"""Frames and arrays as input, and new rows against a trained schema."""

import datetime
import json

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from wekafusion.data import Schema, encode, load, make_dataset, read_table
from wekafusion.errors import InputError, Notice

pytestmark = pytest.mark.filterwarnings("ignore::wekafusion.errors.Notice")

TRAINING = "tiny,code,day,y\n1e-7,01,25/03/2024,a\n3e-7,x,26/03/2024,b\n2e-7,2,27/03/2024,a\n1e-7,x,27/03/2024,b\n"
DAY = 86_400_000


@pytest.fixture
def schema(write):
    return load(write(TRAINING, "train.csv")).schema


def test_every_kind_of_frame_column(cells):
    frame = pd.DataFrame(
        {
            "category": pd.Categorical([2, None], categories=[3, 2]),
            "text": ["NA", None],
            "digits": pd.array(["01", None], dtype="string"),
            "truth": pd.array([True, None], dtype="boolean"),
            "truth objects": [False, None],
            "whole": pd.array([1, None], dtype="Int64"),
            "arrow": pd.array([1.5, None], dtype="float64[pyarrow]"),
            "objects": pd.Series([2, pd.NA], dtype=object),
            "mixed": [1.0, "x"],
            "zoned": pd.to_datetime(["1970-01-02 01:00+01:00", None]),
            "days": [datetime.date(1970, 1, 3), None],
            "span": pd.to_timedelta([90, None], unit="s"),
            7: [1, 2],
        }
    ).set_axis([5, 5])
    firsts = ["2", "NA", "01", "True", "False", 1, 1.5, 2, "1", DAY, 2 * DAY, 90, 1]
    expected = {str(name): [first, None] for name, first in zip(frame, firsts, strict=True)}
    table = read_table(frame)
    assert cells(table) == expected | {"mixed": ["1", "x"], "7": [1, 2]}
    assert table["category"].labels == ("3", "2")


def test_arrays(cells):
    rows = [[1.5, "a"], [np.nan, "b"]]
    for source in (rows, np.array(rows), np.array(rows, dtype=object)):
        assert cells(read_table(source)) == {"x0": [1.5, None], "x1": ["a", "b"]}
    assert cells(read_table(sparse.csr_array([[0, 2]]), names=["p", "q"])) == {"p": [0], "q": [2]}
    assert cells(read_table(np.ma.masked_equal([[0, 2]], 2))) == {"x0": [0], "x1": [None]}
    for bad, message in [(np.ones(3), "2-D"), (np.ones((0, 2)), "no rows"), (np.ones((1, 1), complex), "Complex")]:
        with pytest.raises(InputError, match=message):
            read_table(bad)


def test_features_with_separate_labels():
    frame = pd.DataFrame({"id": range(12), "class": np.arange(12) * 1e-9, "note": [f"n{at}" for at in range(12)]})
    with pytest.warns(Notice) as notices:
        data = make_dataset(read_table(frame), [1, 0] * 6, ["no", "yes"], weights=np.arange(12))
    assert [(each.name, each.scale) for each in data.schema.columns] == [("id", 0), ("class", 8), ("class_", 0)]
    assert (data.labels.tolist(), data.weights.tolist()) == ([1, 0] * 6, [*range(12)])
    assert "'note': left out" in str(notices[-1].message)
    assert np.array_equal(encode(frame, data.schema).values[:, :2], data.values[:, :2])


@pytest.mark.parametrize(
    ("values", "labels", "weights", "message"),
    [
        ([1, np.inf], [0, 1], None, "row 2, column 'x': 'inf' is infinite"),
        ([1, 2], [0], None, "labels have shape"),
        ([1, 2], [0, 2], None, "an index"),
        ([1, 2], [0, 1], [1, -1], "weight must be a number from 0"),
        ([1, 2], [0, 1], [1, np.nan], "weight must be a number from 0"),
    ],
)
def test_bad_features_labels_and_weights(values, labels, weights, message):
    with pytest.raises(InputError, match=message):
        make_dataset(read_table(pd.DataFrame({"x": values})), labels, ["a", "b"], weights)


def test_labels_are_matched_by_name(inputs):
    schema = load(inputs / "order_train.arff").schema
    new = encode(inputs / "order_test.arff", schema)
    rows = [row.split(",") for row in (inputs / "order_test.arff").read_text().partition("@data\n")[2].split()]
    assert [schema.columns[2].labels[int(code)] for code in new.values[:, 2]] == [row[2] for row in rows]
    assert [schema.classes[label] for label in new.labels] == [row[3] for row in rows]
    assert np.isnan(new.values[:, 3]).all()


def test_unseen_labels_are_reported(inputs):
    schema = load(inputs / "unseen_train.csv").schema
    with pytest.warns(Notice):
        new = encode(inputs / "unseen_test.csv", schema)
    assert np.isnan(new.values[:, 2]).sum() == 2
    assert (new.classes, np.bincount(new.labels).tolist()) == (("city", "touring", "cargo"), [9, 9, 2])
    assert "2 rows: 'bamboo'" in new.notices[0]
    assert "'cargo' (2 rows)" in new.notices[1]


def test_training_decides_kinds_scale_and_date_order(schema, write):
    new = encode(write("Day,extra,code,tiny\n01/02/1970,inf,01,5e-7\n1970-01-03,1,2.0,\n"), schema)
    np.testing.assert_allclose(new.values[:, :3], [[5, 0, 31 * DAY / 1e8], [np.nan, 1, 2 * DAY / 1e8]])
    assert new.labels is None


def test_a_frames_numbers_find_their_labels(schema):
    frame = pd.DataFrame({"tiny": None, "code": [2, 1, np.nan], "day": None, "y": ["b", None, "a"]})
    new = encode(frame, schema)
    np.testing.assert_array_equal(new.values[:, 1], [1, 0, np.nan])
    assert new.labels.tolist() == [1, -1, 0]


def test_a_rows_encoding_depends_on_that_row_alone(schema, write):
    rows = ["1e-7,01,01/02/2024", "NA,x,25/02/2024", "40,2,", "-,7,2024-05-06"]
    together = encode(write("\n".join(["tiny,code,day", *rows])), schema).values
    alone = [encode(write(f"tiny,code,day\n{row}"), schema).values[0] for row in rows]
    np.testing.assert_array_equal(together, alone)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("tiny,day\n1,\n", "lacks 1 column that the model needs: 'code'"),
        ("tiny,code,day\n1,x,\nlow,x,\n", "line 3, column 'tiny': 'low' is not a number, as this column was"),
        ("tiny,code,day\n1e149,x,\n", "line 2, column 'tiny': '1e149' is infinite or too large"),
        ("tiny,code,day\n1,x,03/25/2024\n", "line 2, column 'day': '03/25/2024' is not a date as in training"),
    ],
)
def test_new_rows_that_do_not_fit_are_refused(text, message, schema, write):
    with pytest.raises(InputError, match=message):
        encode(write(text), schema)


def test_a_schema_survives_json(schema):
    plain = json.loads(json.dumps(schema.to_json()))
    assert {Schema.from_json(plain)} == {schema}
    first, *rest = plain["columns"]
    columns = [first | change for change in ({"scale": 999}, {"labels": "ab"}, {"labels": [1]}, {"name": "y"})]
    indices = [plain | {"class_index": index} for index in (0, 9, -1, "3")]
    for damaged in [None, {}, *indices, *(plain | {"columns": [each, *rest]} for each in columns)]:
        with pytest.raises(InputError, match="damaged"):
            Schema.from_json(damaged)
