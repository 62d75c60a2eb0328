"""A table as ARFF text, which reads back the same here and in WEKA."""

import math

from wekafusion.data import dates
from wekafusion.data.arff_tokens import MISSING, quote
from wekafusion.data.numerals import number_text
from wekafusion.data.table import Field, Table

_TYPES = {"numeric": "numeric", "text": "string", "date": "date \"yyyy-MM-dd'T'HH:mm:ss.SSSX\""}


def to_arff(table: Table) -> str:
    """The text, to be saved as UTF-8. The relation is the table's name, and a weight other than 1 ends its row."""
    header = [f"@attribute {quote(field.name)} {_type(field)}" for field in table.fields]
    rows = map(",".join, zip(*map(_words, table.fields), strict=True))
    weights = ("" if weight == 1 else f",{{{number_text(weight)}}}" for weight in table.weights.tolist())
    body = map(str.__add__, rows, weights, strict=True)
    return "\n".join([f"@relation {quote(table.name)}", "", *header, "", "@data", *body, ""])


def _type(field: Field) -> str:
    return _TYPES.get(field.kind) or "{" + ",".join(map(quote, field.labels)) + "}"


def _words(field: Field) -> list[str]:
    values = field.values.tolist()
    if field.has_labels:
        labels = list(map(quote, field.labels))
        return [MISSING if math.isnan(value) else labels[int(value)] for value in values]
    texts = (text + "Z" for text in dates.texts(field.values)) if field.kind == "date" else map(number_text, values)
    return [MISSING if math.isnan(value) else text for value, text in zip(values, texts, strict=True)]
