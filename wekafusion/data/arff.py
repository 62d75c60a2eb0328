"""Reading ARFF and KEEL text. The values are WEKA's, but faults that WEKA overlooks are refused."""

import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from wekafusion.arrays import Floats
from wekafusion.data import dates, limits
from wekafusion.data.arff_header import Attribute, read_header
from wekafusion.data.arff_tokens import MISSING, MISSING_WORDS, UNCLOSED, split_lines, unquote
from wekafusion.data.table import Field, Table
from wekafusion.data.text import blocks
from wekafusion.data.wording import listed, miscount, quoted
from wekafusion.errors import InputError

_AS_NAN = dict.fromkeys(MISSING_WORDS, "nan")
_BATCH_CELLS = 20_000  # Words are converted while they are still in the processor's cache.
_START = re.compile(r"(?:\s|%.*+)*+@(?:relation|attribute)\s", re.IGNORECASE)
_FILLED_LINE = re.compile(r"^[ \t]*+[^%\n]", re.MULTILINE)
_OMITTED_DATE = "\0"  # the label of a date that a sparse row leaves out, which is the number 0

_Row = tuple[int, list[str]]  # a physical line's number and its words


class _Fault(Exception):
    """What is wrong with a word or a row. The caller knows where it stands."""


def is_arff(text: str) -> bool:
    return _START.match(text) is not None


def parse_arff(text: str, name: str, origin: str) -> Table:
    rows = (row for first, block in blocks(text, origin) for row in enumerate(split_lines(block), first) if row[1])
    header = read_header(rows, origin)
    body = _Body(header.attributes, origin, _room(text, len(header.attributes), origin))
    body.read(rows)
    fields = tuple(reader.field(body.values[at, : len(body.lines)]) for at, reader in enumerate(body.readers))
    weights, lines = np.array(body.weights, dtype=float), np.array(body.lines, dtype=np.int64)
    table = Table(name, origin, fields, weights, lines, tuple(header.outputs), tuple(header.inputs))
    dated = (_dated(table, column, attribute) for column, attribute in zip(fields, header.attributes, strict=True))
    return replace(table, fields=tuple(dated))


def _room(text: str, width: int, origin: str) -> int:
    """No fewer than the number of rows. Too large a table is refused here, before any memory goes to it."""
    rows = text.count("\n") - width
    if rows * width > limits.CELLS:
        rows = sum(1 for _ in _FILLED_LINE.finditer(text)) - width - 1
    limits.check_shape(rows, width, origin)
    return rows


class _Numbers:
    """Turns the words of a numeric column into values."""

    def __init__(self, attribute: Attribute) -> None:
        self.attribute = attribute

    def __getitem__(self, word: str) -> float:
        return _number(word)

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
    if word in MISSING_WORDS:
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
        if attribute.kind == "date":
            self.index[_OMITTED_DATE] = 0
        super().__init__({MISSING: math.nan})

    def __missing__(self, word: str) -> float:
        text = unquote(word)
        if word in MISSING_WORDS and text not in self.index:
            return math.nan
        if self.attribute.kind == "nominal" and text not in self.index:
            text = self._same_but_for_accents(text)
        self[word] = self.index.setdefault(text, len(self.index))
        return self[word]

    def _same_but_for_accents(self, text: str) -> str:
        """Unicode can store é as one character or as two, and they look alike."""
        for label in self.index:
            if unicodedata.normalize("NFC", label) == unicodedata.normalize("NFC", text):
                return label
        raise _Fault(f"{quoted(text)} is not among the declared labels ({listed(self.attribute.labels)})")

    def convert(self, words: list[str]) -> Floats:
        return np.fromiter(map(self.__getitem__, words), float, len(words))

    def field(self, values: Floats) -> Field:
        column = Field(self.attribute.name, "nominal", values, tuple(self.index))
        return column if self.attribute.kind == "nominal" else column.relabelled(column.labels)


class _Body:
    """The rows below @data. Of several faults, the one on the earliest line is reported."""

    def __init__(self, attributes: list[Attribute], origin: str, room: int) -> None:
        self.origin = origin
        self.readers = [_Numbers(each) if each.kind == "numeric" else _Labels(each) for each in attributes]
        self.width = len(attributes)
        # What a sparse row leaves out is 0 or the first label. A column that declares no label has no first one.
        self.values = np.zeros((self.width, room))
        self.values[[each.kind in ("text", "nominal") and not each.labels for each in attributes]] = np.nan
        self.weights: list[float] = []
        self.lines: list[int] = []
        self.waiting: list[list[str]] = []  # the latest full rows, not yet converted

    def read(self, rows: Iterator[_Row]) -> None:
        batch = max(_BATCH_CELLS // self.width, 16)
        for line, words in rows:
            weight = 1.0
            if len(words) == self.width and words[-1] not in ("}", UNCLOSED) and words[0] != "{":
                self.waiting.append(words)
            else:
                try:
                    weight = self._read_unusual(line, words)
                except _Fault as fault:
                    self._convert_waiting()
                    raise InputError(f"{self.origin}, line {line}: {fault}.") from None
            self.weights.append(weight)
            self.lines.append(line)
            if len(self.waiting) == batch:
                self._convert_waiting()
        self._convert_waiting()

    def _read_unusual(self, line: int, words: list[str]) -> float:
        """Take a row that is sparse, weighted or broken, and return its weight."""
        if words[-1] == UNCLOSED:
            raise _Fault("a quote is never closed. Write an apostrophe as \\' within a quoted value")
        weight = 1.0
        if len(words) > 3 and words[-3] == "{" and words[-1] == "}":
            words, weight = words[:-3], _weight(words[-2])
        if words[0] == "{":
            self._convert_waiting()
            self._read_sparse(line, words)
        elif len(words) == self.width:
            self.waiting.append(words)
        else:
            raise _Fault(miscount([*map(unquote, words)], [reader.attribute.name for reader in self.readers]))
        return weight

    def _read_sparse(self, line: int, words: list[str]) -> None:
        if words[-1] != "}" or len(words) % 2:
            raise _Fault("a sparse row must be pairs of index and value, between { and }")
        cells: dict[int, float] = {}
        for index, word in zip(words[1:-1:2], words[2:-1:2], strict=True):
            column = int(index) if index.isdecimal() and len(index) < 10 else self.width
            if column >= self.width:
                raise _Fault(f"the sparse index {quoted(unquote(index))} is not between 0 and {self.width - 1}")
            if column in cells:
                raise _Fault(f"the sparse index {column} occurs twice")
            cells[column] = self._value(line, column, word)
        self.values[list(cells), len(self.lines)] = list(cells.values())

    def _convert_waiting(self) -> None:
        rows, self.waiting = self.waiting, []
        if not rows:
            return
        words, span = list(chain.from_iterable(rows)), slice(len(self.lines) - len(rows), len(self.lines))
        try:
            for column, reader in enumerate(self.readers):
                self.values[column, span] = reader.convert(words[column :: self.width])
        except _Fault:
            for line, row in zip(self.lines[span], rows, strict=True):
                for column, word in enumerate(row):
                    self._value(line, column, word)
            raise

    def _value(self, line: int, column: int, word: str) -> float:
        reader = self.readers[column]
        try:
            return reader[word]
        except _Fault as fault:
            raise InputError(f"{self.origin}, line {line}, column {quoted(reader.attribute.name)}: {fault}.") from None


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
    per_label = dates.parse(column.labels, date_format)
    per_label[column.labels.index(_OMITTED_DATE)] = 0
    values = table.converted(column, per_label, f"a date of the form {quoted(attribute.date_pattern)}")
    return Field(column.name, "date", values, date_format=date_format)
