"""Choosing the class, leaving out and rescaling columns, and the limits."""

import gzip
import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer, load_wine

from wekafusion import jvm
from wekafusion.data import limits, load, make_dataset, read_table
from wekafusion.data.description import describe
from wekafusion.errors import InputError, Notice

pytestmark = pytest.mark.filterwarnings("ignore::wekafusion.errors.Notice")

ROWS = 60
RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=ROWS)
SHUFFLED = RANDOM.permutation(ROWS)
AB = ["a", "b"] * (ROWS // 2)


def names(data):
    return [column.name for column in data.schema.columns]


def test_the_class_is_the_named_column_else_keels_output_else_the_last(inputs):
    first = inputs / "class_first_numeric_labels.arff.gz"
    assert load(first, "class").schema.classes == ("10", "2", "1")
    assert load(inputs / "keel_output_first.dat").schema.class_index == 0
    with pytest.warns(Notice, match="The class is the last column, 'washed'. For 'class'"):
        assert load(first).schema.class_index == 3
    with pytest.raises(InputError, match="Did you mean 'washed'"):
        load(first, "washd")


def test_keel_columns_outside_the_inputs_are_left_out(write):
    header = "@relation r\n@attribute a real\n@attribute b real\n@attribute c {x,y}\n@inputs A\n@outputs c\n@data\n"
    assert names(load(write(header + "1,2,x\n3,4,y\n", "k.dat"))) == ["a", "c"]


def test_class_labels_stay_as_typed_and_in_numerical_order(write):
    data = load(write("x,y\n" + "1,10\n2,01\n3,2.50\n4,1.0\n" * 3))
    assert data.schema.classes == ("01", "1.0", "2.50", "10")
    assert data.y.tolist()[:4] == ["10", "01", "2.50", "1.0"]


@pytest.mark.parametrize(
    "last", [X, SHUFFLED, [f"n{at}" for at in SHUFFLED], pd.date_range("2020", periods=ROWS), SHUFFLED // 4 * 0.1]
)
def test_a_continuous_or_identifier_class_is_refused_with_suggestions(last):
    frame = pd.DataFrame({"x": X, "grade": SHUFFLED % 3, "kind": AB, "last": last})
    with pytest.raises(InputError, match=r"class 'last'.*Likely columns: 'kind', 'grade'\."):
        load(frame)
    assert "Likely columns" in describe(read_table(frame)).refusal
    assert len(load(frame, keep=["last"]).schema.classes) == frame["last"].nunique()


def test_many_numbered_classes_are_accepted():
    assert len(load(pd.DataFrame({"x": np.tile(X, 5), "y": np.arange(300) % 26})).schema.classes) == 26


def test_rows_without_a_class_are_left_out_and_counted(inputs):
    path = inputs / "unused_and_missing_labels.arff"
    with pytest.warns(Notice, match="Left out 3 rows"):
        data = load(path)
    rows = path.read_text().partition("@data\n")[2].splitlines()
    assert data.source_rows.tolist() == [at for at, row in enumerate(rows) if not row.endswith("?")]
    assert data.y.value_counts(sort=False).to_dict() == {
        "elm": 0,
        "oak": 13,
        "birch": 10,
        "ash": 0,
        "pine": 5,
        "yew": 1,
    }
    assert data.values.flags.c_contiguous


def test_identifiers_and_free_text_are_left_out_unless_kept(inputs):
    path = inputs / "id_date_string.arff"
    data = load(path)
    assert names(data) == ["received", "age_years", "kind", "result"]
    assert data.X["received"][0] == pd.Timestamp("2021-03-01 15:22")
    assert all(any(name in notice and "--keep" in notice for notice in data.notices) for name in ("'id'", "'remark'"))
    assert len(names(load(path, keep=["id", "remark"]))) == 6
    with pytest.raises(InputError, match="Unknown column 'ids'"):
        load(path, keep=["ids"])


@pytest.mark.parametrize(
    ("name", "values", "used"),
    [
        ("n", SHUFFLED + 100, False),
        ("customerID", SHUFFLED**2, False),
        ("Case no.", np.arange(ROWS) ** 2, False),
        ("Unnamed: 0", SHUFFLED // 2, False),
        ("who", [f"n{at}" for at in SHUFFLED], False),
        ("blank", [None] * ROWS, False),
        ("income", np.arange(ROWS) ** 2, True),
        ("humidity", SHUFFLED**2, True),
        ("store_id", SHUFFLED % 4, True),
        ("who", pd.Categorical([f"n{at}" for at in SHUFFLED]), True),
    ],
)
def test_what_counts_as_an_identifier(name, values, used):
    assert (name in names(load(pd.DataFrame({name: values, "x": X, "y": AB})))) == used


def test_a_word_among_numbers_is_refused_and_few_categories_are_not(write):
    text = pd.DataFrame({"x": X, "doors": ["5more", *(SHUFFLED[1:] % 3)], "y": AB}).to_csv(index=False)
    assert load(write(text)).schema.columns[1].labels == ("0", "1", "2", "5more")
    with pytest.raises(InputError, match=r"line 62, column 'x': '1\.2\.3' is not a number"):
        load(write(text + "1.2.3,2,a\n"))


def test_labels_that_differ_only_in_case_are_reported(write):
    with pytest.warns(Notice, match="'Yes', 'yes' differ only in case"):
        load(write("x,y\n1,yes\n5,no\n3,Yes\n1,no\n"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,y\n1,a\n2,a\n", "only one class, 'a'"),
        ("x,y\n1,\n2,\n", "no row has a value"),
        ("y\na\nb\na\n", "no column to learn from"),
        ("id,y\n1,a\n2,b\n3,a\n", "no column to learn from.*'id'"),
        ("x,y\n1,a\n-Inf,b\n", "line 3, column 'x': '-Inf' is infinite"),
        ("x,y\n1,a\n1e999,b\n", "line 3, column 'x': '1e999' is infinite"),
        ("x,y\n1e308,a\n-1e308,b\n", "line 2, column 'x': '1e308' is infinite or too large"),
        ("@relation r\n@attribute x real\n@attribute y {a,b}\n@data\n1,a,{0}\n2,b,{0}\n", "weight is zero"),
    ],
)
def test_data_that_cannot_be_learned_from_is_refused(text, message, write):
    with pytest.raises(InputError, match=message):
        load(write(text))


def instances(data):
    rows = jvm.to_header([(column.name, column.labels) for column in data.schema.columns], data.schema.class_index)
    for row in jvm.to_rows(data.values, data.weights):
        rows.add(row)
    return rows


def j48_training_accuracy(data):
    rows = instances(data)
    tree = jvm.jclass("weka.classifiers.trees.J48")()
    tree.buildClassifier(rows)
    return np.mean([tree.classifyInstance(row) == row.classValue() for row in rows])


@pytest.mark.parametrize("factor", [1e-4, 1e-5, 1e-6, 1e-12, 1e-200])
def test_j48_learns_from_tiny_columns(factor, samples):
    iris = load(samples / "iris.arff")
    frame = (iris.X * factor).assign(y=iris.y)
    with pytest.warns(Notice, match="rescaled by 1e"):
        tiny = load(frame)
    assert j48_training_accuracy(tiny) == j48_training_accuracy(iris) == 0.98
    assert tiny.X.equals(frame.drop(columns="y"))


@pytest.mark.parametrize("outlier", [0, -999])
def test_j48_learns_from_a_small_crowded_column(outlier):
    x = np.append(np.random.default_rng(1).uniform(0, 0.002, 3000), outlier)
    assert j48_training_accuracy(load(pd.DataFrame({"x": x, "y": x > 0.001}))) > 0.99


def test_a_date_column_does_not_ruin_kstar(samples):
    iris = load(samples / "iris.arff")
    minutes = np.random.default_rng(3).integers(0, 500_000, len(iris))
    rows = instances(load(iris.X.assign(day=pd.to_datetime(minutes, unit="m", origin="2020"), y=iris.y)))
    scores = jvm.jclass("weka.classifiers.Evaluation")(rows)
    scores.crossValidateModel(jvm.jclass("weka.classifiers.lazy.KStar")(), rows, 3, jvm.jclass("java.util.Random")(1))
    assert scores.pctCorrect() > 90  # With milliseconds it is 33.


def test_ordinary_columns_are_untouched():
    uniform = np.random.default_rng(2).uniform(size=(200_000, 1))
    rounding = np.array([[0.3], [0.1 + 0.2]])
    for values in (load_breast_cancer().data, load_wine().data, uniform, uniform[:500] ** 20, rounding):
        data = make_dataset(read_table(values), np.arange(len(values)) % 2, ["a", "b"])
        assert np.array_equal(data.values[:, :-1], values)


def test_a_data_set_pickles_and_passes_through(inputs):
    data = load(inputs / "na_spellings.csv")
    assert load(data) is data
    assert pickle.loads(pickle.dumps(data)).digest == data.digest


def peak_while_refusing(path, message):
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=message):
            load(path)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("name", ["big.csv", "big.csv.gz"])
def test_an_oversized_file_is_refused_in_little_memory(name, write, monkeypatch):
    monkeypatch.setattr(limits, "BYTES", 10_000_000)
    content = b"1,a\n" * 3_000_000
    path = write(gzip.compress(content, 1) if name.endswith(".gz") else content, name)
    assert peak_while_refusing(path, "more than 10,000,000 bytes") < 1_000_000


def test_a_small_sparse_file_that_stands_for_a_huge_table_is_refused(write):
    header = "".join(f"@attribute x{at} real\n" for at in range(5000))
    path = write(f"@relation r\n{header}@data\n" + "{}\n" * 50_000, "sparse.arff")
    assert peak_while_refusing(path, "more than 200,000,000 cells") < 30_000_000


def test_limits_on_columns_lines_and_classes(write):
    classes = pd.DataFrame({"x": 0.5, "y": pd.Categorical(np.arange(5005) % 1001)})
    for source, message in [
        (write("x," * 100_000 + "y\n", "wide.csv"), "more than 100,000 columns"),
        (write("x,y\n" + "1," * 5_000_001, "long.csv"), "line 2: more than 10,000,000 characters"),
        (classes, "more than 1,000 classes"),
    ]:
        with pytest.raises(InputError, match=message):
            load(source)
