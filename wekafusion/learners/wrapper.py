"""The `Instances` of python-weka-wrapper3 as a table."""

from typing import Any

import numpy as np

from wekafusion import jvm
from wekafusion.data import Field, Table, dates
from wekafusion.errors import InputError


def is_instances(source: object) -> bool:
    return hasattr(source, "jobject") and isinstance(source.jobject, jvm.jclass("weka.core.Instances"))


def table_of(source: Any) -> Table:
    """Every column with the row weights. The class, if one is set, is the table's output."""
    instances = source.jobject
    fields = tuple(_field(instances, index) for index in range(instances.numAttributes()))
    weights = np.array([row.weight() for row in instances], dtype=np.float64)
    outputs = (fields[instances.classIndex()].name,) if instances.classIndex() >= 0 else ()
    return Table(str(instances.relationName()), "The data", fields, weights, outputs=outputs)


def _field(instances: Any, index: int) -> Field:
    attribute = instances.attribute(index)
    name, values = str(attribute.name()), np.array(instances.attributeToDoubleArray(index), dtype=np.float64)
    if attribute.isRelationValued():
        raise InputError(f"The data, column {name!r}: relational attributes cannot be used. Remove it.")
    if attribute.isDate():
        return Field(name, "date", values, date_format=dates.ISO)
    if attribute.isNumeric():
        return Field(name, "numeric", values)
    labels = tuple(str(attribute.value(code)) for code in range(attribute.numValues()))
    field = Field(name, "nominal", values, labels)
    if attribute.isNominal():
        return field
    return Field.from_texts(name, [None if np.isnan(code) else labels[int(code)] for code in values.tolist()])
