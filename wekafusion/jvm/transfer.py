"""Moving arrays between numpy and WEKA, never cell by cell."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from wekafusion.arrays import Floats
from wekafusion.jvm.runtime import jclass


def java_list(items: Sequence[Any], element: str) -> Any:
    """A java.util.List of `items`, which are of the Java class `element`."""
    return jclass("java.util.Arrays").asList(jclass(element)[:](items))


def to_header(columns: Iterable[tuple[str, Sequence[str] | None]], class_index: int) -> Any:
    """An empty weka.core.Instances with these (name, labels) columns. Numeric columns have no labels."""
    attribute = jclass("weka.core.Attribute")
    attributes = jclass("java.util.ArrayList")()
    for name, labels in columns:
        attributes.add(attribute(name) if labels is None else attribute(name, java_list(labels, "java.lang.String")))
    header = jclass("weka.core.Instances")("data", attributes, 0)
    header.setClassIndex(class_index)
    return header


def to_rows(values: Floats, weights: Floats) -> list[Any]:
    """A weka.core.Instance for each row of `values`."""
    instance = jclass("weka.core.DenseInstance")
    values = np.ascontiguousarray(values, dtype=np.float64)
    return [instance(weight, row) for weight, row in zip(weights.tolist(), values, strict=True)]


def to_matrix(matrix: Any, columns: int) -> Floats:
    """A copy of a Java double[][]."""
    return np.array(matrix, dtype=np.float64).reshape(len(matrix), columns)
