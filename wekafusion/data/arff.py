"""Reading ARFF and KEEL text. A file that WEKA reads gives WEKA's values, but faults that WEKA overlooks are refused."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from wekafusion.arrays import Floats
from wekafusion.data import dates, limits
from wekafusion.data.arff_header import Attribute, read_header
from wekafusion.data.arff_tokens import MISSING, UNCLOSED, split_lines, unquote
from wekafusion.data.table import Field, Table
from wekafusion.data.text import blocks
from wekafusion.data.wording import counted, listed, quoted
from wekafusion.errors import InputError

_MISSING_WORDS = (MISSING, "<null>")  # The second is KEEL's.
_AS_NAN = dict.fromkeys(_MISSING_WORDS, "nan")
_BATCH_CELLS = 20_000  # Words are converted while they are still in the processor's cache.
_START = re.compile(r"(?:\s|%.*+)*+@(?:relation|attribute)\s", re.IGNORECASE)

_Row = tuple[int, list[str]]  # a physical line's number and its words


class _Fault(Exception):
    """What is wrong with a word or a row. The caller knows where it stands."""


def is_arff(text: str) -> bool:
    return _START.match(text) is not None


def parse_arff(text: str, name: str, origin: str) -> Table:
    rows = (row for first, block in blocks(text, origin) for row in enumerate(split_lines(block), first) if row[1])
    header = read_header(rows, origin)
    body = _Body(header.attributes, origin)
    if text.count("\n") * len(header.attributes) > limits.CELLS:  # Count the rows before any memory goes to them.
        limits.check_shape(sum(1 for _ in re.finditer(r"(?m)^[ \t]*[^\s%@]", text)), len(header.attributes), origin)
    values = np.concatenate([np.empty((len(header.attributes), 0)), *body.batches(rows)], axis=1)
    fields = tuple(reader.field(column) for reader, column in zip(body.readers, values, strict=True))
    weights, lines = np.array(body.weights, dtype=float), np.array(body.lines, dtype=np.int64)
    table = Table(name, origin, fields, weights, lines, tuple(header.outputs), tuple(header.inputs))
    dated = (_dated(table, column, attribute) for column, attribute in zip(fields, header.attributes, strict=True))
    return replace(table, fields=tuple(dated))


class _Numbers:
    """Turns the words of a numeric column into values."""

    def __init__(self, attribute: Attribute) -> None:
        self.attribute = attribute
        self.omitted = "0"

    def convert(self, words: list[str]) -> Floats:
        try:
            values = np.fromiter(map(float, words), float, len(words))
        except ValueError:
            try:
                values = np.fromiter(map(float, map(_AS_NAN.get, words, words)), float, len(words))
            except ValueError:
                return np.array([_number(word) for word in words])
        if np.isinf(values).any() or "_" in "".join(words):
            return np.array([_number(word) for word in words])
        return values

    def field(self, values: Floats) -> Field:
        return Field(self.attribute.name, "numeric", values)


def _number(word: str) -> float:
    text = unquote(word)
    if word in _MISSING_WORDS:
        return math.nan
    try:
        value = float(text.replace("_", "?"))  # Python alone reads 1_000 as a number.
    except ValueError:
        raise _Fault(f"{quoted(text)} is not a number") from None
    if math.isinf(value):
        raise _Fault(f"{quoted(text)} is infinite or too large. Write a finite number, or ? for missing")
    return value


class _Labels(dict[str, float]):
    """Turns words into the indices of labels. A nominal column has its labels already; others collect them."""

    def __init__(self, attribute: Attribute) -> None:
        self.attribute = attribute
        self.index = {label: code for code, label in enumerate(attribute.labels)}
        # In a sparse row, a nominal value left out is the first label. No word is empty, so "" can stand for it.
        self.omitted = ""
        super().__init__({MISSING: math.nan, self.omitted: 0 if attribute.labels else math.nan})

    def __missing__(self, word: str) -> float:
        text = unquote(word)
        if word in _MISSING_WORDS and text not in self.index:
            return math.nan
        if self.attribute.kind == "nominal" and text not in self.index:
            raise _Fault(f"{quoted(text)} is not among the declared labels ({listed(self.attribute.labels)})")
        self[word] = self.index.setdefault(text, len(self.index))
        return self[word]

    def convert(self, words: list[str]) -> Floats:
        return np.fromiter(map(self.__getitem__, words), float, len(words))

    def field(self, values: Floats) -> Field:
        column = Field(self.attribute.name, "nominal", values, tuple(self.index))
        return column if self.attribute.kind == "nominal" else column.relabelled(column.labels)


class _Body:
    """The rows below @data."""

    def __init__(self, attributes: list[Attribute], origin: str) -> None:
        self.origin = origin
        self.readers = [_Numbers(each) if each.kind == "numeric" else _Labels(each) for each in attributes]
        self.omitted = [reader.omitted for reader in self.readers]
        self.weights: list[float] = []
        self.lines: list[int] = []

    def batches(self, rows: Iterator[_Row]) -> Iterator[Floats]:
        """Arrays of [column, row]. Of several faults, the one on the earliest line is reported."""
        width = len(self.readers)
        size = max(_BATCH_CELLS // width, 64)
        batch: list[_Row] = []
        for line, words in rows:
            weight = 1.0
            if len(words) != width or words[-1] in ("}", UNCLOSED) or words[0] == "{":
                try:
                    words, weight = self._regular(words)
                except _Fault as fault:
                    self._convert(batch)
                    raise InputError(f"{self.origin}, line {line}: {fault}.") from None
            batch.append((line, words))
            self.weights.append(weight)
            self.lines.append(line)
            if len(batch) == size:
                yield self._convert(batch)
                batch = []
        yield self._convert(batch)

    def _regular(self, words: list[str]) -> tuple[list[str], float]:
        """A word for every column, and the weight, from a row that is sparse, weighted or broken."""
        if words[-1] == UNCLOSED:
            raise _Fault("a quote is never closed")
        weight = 1.0
        if len(words) > 3 and words[-3] == "{" and words[-1] == "}":
            words, weight = words[:-3], _weight(words[-2])
        if words[0] == "{":
            return self._expanded(words), weight
        if len(words) != len(self.readers):
            cause = (
                f"The row ends at {quoted(unquote(words[-1]))}, "
                f"with nothing for column {quoted(self.readers[len(words)].attribute.name)}"
                if len(words) < len(self.readers)
                else f"{quoted(unquote(words[len(self.readers)]))} stands beyond the last column, "
                f"{quoted(self.readers[-1].attribute.name)}. Look for a decimal comma, or a space outside quotes"
            )
            raise _Fault(f"{counted(len(words), 'value')} found, {len(self.readers)} expected. {cause}")
        return words, weight

    def _expanded(self, words: list[str]) -> list[str]:
        if words[-1] != "}" or len(words) % 2:
            raise _Fault("a sparse row must be pairs of index and value, between { and }")
        dense, seen = self.omitted.copy(), set()
        for index, word in zip(words[1:-1:2], words[2:-1:2], strict=True):
            column = int(index) if index.isdecimal() and len(index) < 10 else len(dense)
            if column >= len(dense):
                raise _Fault(f"the sparse index {quoted(unquote(index))} is not between 0 and {len(dense) - 1}")
            if column in seen:
                raise _Fault(f"the sparse index {column} occurs twice")
            seen.add(column)
            dense[column] = word
        return dense

    def _convert(self, batch: list[_Row]) -> Floats:
        words = list(chain.from_iterable(row for _, row in batch))
        try:
            return np.array([reader.convert(words[at :: len(self.readers)]) for at, reader in enumerate(self.readers)])
        except _Fault:
            for line, row in batch:
                for reader, word in zip(self.readers, row, strict=True):
                    try:
                        reader.convert([word])
                    except _Fault as fault:
                        where = f"{self.origin}, line {line}, column {quoted(reader.attribute.name)}"
                        raise InputError(f"{where}: {fault}.") from None
            raise


def _weight(word: str) -> float:
    weight = _number(word)
    if not weight >= 0:
        raise _Fault(f"the row's weight {quoted(unquote(word))} is not a number of at least 0")
    return weight


def _dated(table: Table, column: Field, attribute: Attribute) -> Field:
    """A date attribute, read so far as text, as numbers. Other columns pass unchanged."""
    if attribute.kind != "date":
        return column
    date_format = dates.from_java(attribute.date_pattern)
    values = table.converted(column, dates.parse(column.labels, date_format), f"a date as {attribute.date_pattern!r}")
    return Field(column.name, "date", values, date_format=date_format)
