"""Reading ARFF and KEEL text. The values are WEKA's, but faults that WEKA overlooks are refused."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from wekafusion.arrays import Floats
from wekafusion.data import dates, limits
from wekafusion.data.arff_header import Attribute, read_header
from wekafusion.data.arff_tokens import MISSING, MISSING_WORDS, UNCLOSED, spaced, unquote
from wekafusion.data.table import Field, Table
from wekafusion.data.text import blocks
from wekafusion.data.wording import listed, miscount, quoted
from wekafusion.errors import InputError

_AS_NAN = dict(zip(MISSING_WORDS, ("+nAn", "-nAn"), strict=True))  # spellings that numpy reads and people do not use
_BATCH_CELLS = 50_000
_START = re.compile(r"(?:\s|%.*+)*+@(?:relation|attribute)\s", re.IGNORECASE)
_FILLED_LINE = re.compile(r"^[ \t]*+[^%\n]", re.MULTILINE)
_OMITTED_DATE = "\0"  # the label of a date that a sparse row leaves out, which is the number 0

_Line = tuple[int, str]  # a physical line's number and its words, separated by spaces


class _Fault(Exception):
    """What is wrong with a word or a row. The caller knows where it stands."""


def is_arff(text: str) -> bool:
    return _START.match(text) is not None


def parse_arff(text: str, name: str, origin: str) -> Table:
    filled = _filled_lines(text, origin)
    header = read_header(((line, words.split()) for line, words in filled), origin)
    body = _Body(header.attributes, origin, _room(text, len(header.attributes), origin))
    while batch := list(islice(filled, max(_BATCH_CELLS // body.width, 8))):
        body.read(batch)
    fields = tuple(reader.field(body.values[at, : len(body.lines)]) for at, reader in enumerate(body.readers))
    weights, lines = np.array(body.weights, dtype=float), np.array(body.lines, dtype=np.int64)
    table = Table(name, origin, fields, weights, lines, tuple(header.outputs), tuple(header.inputs))
    dated = (_dated(table, column, attribute) for column, attribute in zip(fields, header.attributes, strict=True))
    return replace(table, fields=tuple(dated))


def _filled_lines(text: str, origin: str) -> Iterator[_Line]:
    for first, block in blocks(text, origin):
        yield from [line for line in enumerate(spaced(block).split("\n"), first) if line[1].strip()]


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
        self.converters: dict[int | str, Callable[[str], float]] = {
            column: _Disguised(reader).__getitem__
            for column, reader in enumerate(self.readers)
            if isinstance(reader, _Labels)
        }

    def read(self, batch: list[_Line]) -> None:
        try:
            self._read_at_once(batch)
        except ValueError, _Fault:
            for line, words in batch:
                try:
                    self._read_row(line, words.split())
                except _Fault as fault:
                    raise InputError(f"{self.origin}, line {line}: {fault}.") from None

    def _read_at_once(self, batch: list[_Line]) -> None:
        """The quick way, for sound rows in full. It gives up on anything else, and `_read_row` then decides."""
        lines, rows = zip(*batch, strict=True)
        text, weights = "\n".join(rows), [1.0] * len(rows)
        if "{" in text:
            weighed = [_without_weight(row.rsplit(maxsplit=3)) for row in rows]
            text, weights = "\n".join(" ".join(words) for words, _ in weighed), [weight for _, weight in weighed]
        if any(mark in text for mark in ("{", "}", UNCLOSED)) or ("A" in text and "nAn" in text):
            raise ValueError
        for word, disguise in _AS_NAN.items():
            text = text.replace(word, disguise) if word[0] in text else text
        values = np.loadtxt(text.split("\n"), comments=None, converters=self.converters, ndmin=2, encoding=None)
        if values.shape != (len(rows), self.width) or np.isinf(values).any():
            raise ValueError
        self.values[:, len(self.lines) : len(self.lines) + len(rows)] = values.T
        self.lines += lines
        self.weights += weights

    def _read_row(self, line: int, words: list[str]) -> None:
        if words[-1] == UNCLOSED:
            raise _Fault("a quote is never closed. Write an apostrophe as \\' within a quoted value")
        words, weight = _without_weight(words)
        if words[0] == "{":
            cells = self._sparse(words)
        elif len(words) == self.width:
            cells = dict(enumerate(words))
        else:
            raise _Fault(miscount([*map(unquote, words)], [reader.attribute.name for reader in self.readers]))
        self.values[list(cells), len(self.lines)] = [self._value(line, column, word) for column, word in cells.items()]
        self.lines.append(line)
        self.weights.append(weight)

    def _sparse(self, words: list[str]) -> dict[int, str]:
        if words[-1] != "}" or len(words) % 2:
            raise _Fault("a sparse row must be pairs of index and value, between { and }")
        cells: dict[int, str] = {}
        for index, word in zip(words[1:-1:2], words[2:-1:2], strict=True):
            column = int(index) if index.isdecimal() and len(index) < 10 else self.width
            if column >= self.width:
                raise _Fault(f"the sparse index {quoted(unquote(index))} is not between 0 and {self.width - 1}")
            if column in cells:
                raise _Fault(f"the sparse index {column} occurs twice")
            cells[column] = word
        return cells

    def _value(self, line: int, column: int, word: str) -> float:
        reader = self.readers[column]
        try:
            return reader[word]
        except _Fault as fault:
            raise InputError(f"{self.origin}, line {line}, column {quoted(reader.attribute.name)}: {fault}.") from None


class _Disguised(dict[str, float]):
    """A column's labels, looked up by words in which the marks for missing were respelt for numpy."""

    def __init__(self, labels: _Labels) -> None:
        self.labels = labels

    def __missing__(self, disguised: str) -> float:
        word = disguised
        for original, disguise in _AS_NAN.items():
            word = word.replace(disguise, original)
        self[disguised] = self.labels[word]
        return self[disguised]


def _without_weight(words: list[str]) -> tuple[list[str], float]:
    if len(words) <= 3 or words[-3] != "{" or words[-1] != "}":
        return words, 1.0
    weight = _number(words[-2])
    if not weight >= 0:
        raise _Fault(f"the row's weight {quoted(unquote(words[-2]))} is not a number of at least 0")
    return words[:-3], weight


def _dated(table: Table, column: Field, attribute: Attribute) -> Field:
    """A date attribute, read so far as text, as numbers. Other columns pass unchanged."""
    if attribute.kind != "date":
        return column
    date_format = dates.from_java(attribute.date_pattern)
    per_label = dates.parse(column.labels, date_format)
    per_label[column.labels.index(_OMITTED_DATE)] = 0
    values = table.converted(column, per_label, f"a date of the form {quoted(attribute.date_pattern)}")
    return Field(column.name, "date", values, date_format=date_format)
