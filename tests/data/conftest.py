from pathlib import Path

import pytest


@pytest.fixture
def inputs():
    return Path(__file__).parents[1] / "fixtures" / "inputs"


@pytest.fixture
def samples():
    return Path(__file__).parents[2] / "arff"


@pytest.fixture
def write(tmp_path):
    """Saves text or bytes exactly as given, and returns the path."""

    def save(content, name="table.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def cells():
    """A table as plain Python: for each column name, its labels or numbers, with None for missing."""

    def column(field):
        values = [None if value != value else value for value in field.values.tolist()]
        return [field.labels[int(value)] if field.has_labels and value is not None else value for value in values]

    return lambda table: {field.name: column(field) for field in table.fields}


@pytest.fixture
def weka_reads():
    """WEKA's own reading of ARFF text, in the form that `cells` gives, and the rows' weights."""
    from wekafusion import jvm

    def read(text):
        data = jvm.jclass("weka.core.converters.ArffLoader$ArffReader")(
            jvm.jclass("java.io.StringReader")(text)
        ).getData()
        columns = {}
        for index in range(data.numAttributes()):
            attribute = data.attribute(index)
            values = [None if value != value else float(value) for value in data.attributeToDoubleArray(index)]
            if not attribute.isNumeric():
                values = [None if value is None else attribute.value(int(value)) for value in values]
            columns[attribute.name()] = values
        return columns, [row.weight() for row in data]

    return read
