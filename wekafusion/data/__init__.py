"""Data sets, the readers that make them, and the catalogue of public sets. Nothing here needs Java.

There is one reading path and one encoding path::

    file, catalogue name, DataFrame, array ── read_table ──> Table ─┬─ to_dataset ───> Dataset    (together: load)
                                                                    ├─ make_dataset ─> Dataset
                                                                    ├─ encode ───────> Encoded
                                                                    └─ to_arff ──────> text

`read_table(source, names=None, data_dir=None)`
    A `Table` of typed `Field`s, with every row and column and no class. An array's columns are x0, x1 and so on, unless
    `names` gives others. In a frame, categoricals and booleans are nominal, and text stays text.
`load(source, target=None, keep=(), data_dir=None)`
    A `Dataset` for learning. It chooses and checks the class, leaves out unlabelled rows (`source_rows` says which
    remain), identifiers and free text, and rescales tiny columns.
`make_dataset(features, labels, classes, weights=None, class_name="class")`
    The same for an estimator: a `Table` of features, and for each row an index into the distinct texts `classes`
    (`frames.label_text` gives a value's text). Free text is left out, tiny columns are rescaled and infinities refused;
    numbers are never taken for identifiers, and a single class is not refused.
`encode(source, schema)`
    New rows against a trained `Schema`, matched by name. `Encoded.values` has the schema's layout with the class all
    missing; the true classes, if the source has them, are in `labels` and `classes`. Extra columns are ignored.
    To match an array by position, pass `read_table(array, names=...)` with the training table's `names`.
`Column`
    Learners see a number times `10.0 ** scale` (`Column.rescaled`). A date's number is its milliseconds since 1970 in
    UTC, and its scale is usually negative.
`Schema.to_json()`, `Schema.from_json(plain)`
    For the model file.
`to_arff(table)`
    ARFF text. Build the table from `Field`s, or with `read_table(frame)`; `dataclasses.replace` sets its name.

Bad input raises `InputError`. `load`, `make_dataset` and `encode` raise what they decided as `Notice` warnings, and
keep the same sentences in their result's `notices`.
"""

from wekafusion.data import catalogue
from wekafusion.data.arff_writer import to_arff
from wekafusion.data.dataset import Column, Dataset, Schema
from wekafusion.data.encoding import Encoded, encode
from wekafusion.data.preparing import make_dataset, to_dataset
from wekafusion.data.reading import load, read_table
from wekafusion.data.table import Field, Table

__all__ = [
    "Column",
    "Dataset",
    "Encoded",
    "Field",
    "Schema",
    "Table",
    "catalogue",
    "encode",
    "load",
    "make_dataset",
    "read_table",
    "to_arff",
    "to_dataset",
]
