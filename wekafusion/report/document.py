"""A report as plain data. Every string is text, never markup: each renderer escapes it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from numbers import Integral
from typing import Any, Literal

import pandas as pd
lazy import matplotlib.figure

from wekafusion.errors import printable, unknown
lazy from wekafusion.report.render import html

Place = Literal["terminal", "files"]
type Drawing = Callable[[matplotlib.figure.Figure], None]  # A dataclass would import a type that a field names.


def one_line(text: object) -> str:
    return printable(text).replace("\n", r"\n")


def p_text(p: float) -> str:
    return "<0.001" if p < 0.001 else f"{p:.3f}"


@dataclass(frozen=True, eq=False, kw_only=True)
class Block:
    """A part of a section. With `only`, it appears in that place alone."""

    only: Place | None = None

    def _repr_html_(self) -> str:
        return html.fragment(Document("", "", [Section("", [self])]))


@dataclass(frozen=True, eq=False)
class Paragraph(Block):
    text: str


@dataclass(frozen=True, eq=False)
class Code(Block):
    """Lines to be copied as they are."""

    text: str


@dataclass(frozen=True)
class Cell:
    """A value with a mark after it, which is a key of the table's `marks`, in bold, or in a format of its own."""

    value: Any
    mark: str = ""
    bold: bool = False
    format: str | None = None


@dataclass(frozen=True)
class Column:
    """A column as it is printed: the value of each cell is text."""

    header: str
    cells: list[Cell]
    numeric: bool


@dataclass(frozen=True, eq=False)
class Table(Block):
    """`name` is the stem of its files. `frame` holds text, numbers or Cells; its index is not shown, and NaN is blank.

    `formats` gives a column's format spec, or "p" for p-values; other fractions get `format`. CSV keeps every digit.
    `marks` says what each mark means, and `bold` what bold type does. `breaks` are the rows that start a group. Where a
    table is too wide and must be cut into panels, each repeats the first `keys` columns. A `folded` table is for
    looking up: it starts closed on the page, and report.tex only names its file.
    """

    name: str
    caption: str
    frame: pd.DataFrame = field(repr=False)
    formats: Mapping[str, str] = field(default_factory=dict)
    _: KW_ONLY
    format: str = ".4f"
    marks: Mapping[str, str] = field(default_factory=dict)
    bold: str = ""
    note: str = ""
    folded: bool = False
    breaks: Sequence[int] = ()
    keys: int = 1

    def cells(self) -> Iterator[tuple[str, list[Cell]]]:
        for header, values in self.frame.items():
            yield str(header), [value if isinstance(value, Cell) else Cell(value) for value in values]

    def columns(self) -> list[Column]:
        return [
            Column(
                one_line(header),
                [Cell(self._text(cell, header), cell.mark, cell.bold) for cell in cells],
                numeric=not any(isinstance(cell.value, str) for cell in cells),
            )
            for header, cells in self.cells()
        ]

    def footnote(self, bold: bool = True) -> str:
        """The meaning of the marks in use, and the note. Without `bold`, it is for a place that has no bold type."""
        used = {cell.mark for _, cells in self.cells() for cell in cells}
        legend = [f"({mark}) {meaning}." for mark, meaning in self.marks.items() if mark in used]
        return " ".join(filter(None, [self.bold if bold else "", *legend, self.note]))

    def _text(self, cell: Cell, header: str) -> str:
        value = cell.value
        if isinstance(value, str):
            return one_line(value)
        if pd.isna(value):
            return ""
        spec = cell.format or self.formats.get(header, "d" if isinstance(value, Integral) else self.format)
        return p_text(value) if spec == "p" else format(value, spec)


@dataclass(frozen=True, eq=False)
class Figure(Block):
    """`draw` fills an empty matplotlib figure of `size` inches. It is never called for the terminal."""

    name: str
    caption: str
    draw: Drawing = field(repr=False)
    size: tuple[float, float] = (6.5, 4.0)


@dataclass(frozen=True, eq=False)
class Section:
    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True, eq=False, repr=False)
class Document:
    """`verdict` opens a page and closes the terminal's output.

    `files` go at the top of the folder, each written by its function: a frame as CSV, a string as it is.
    """

    title: str
    verdict: str
    sections: Sequence[Section]
    files: Mapping[str, Callable[[], pd.DataFrame | str]] = field(default_factory=dict)

    def at(self, place: Place) -> Document:
        """The document as it appears in that place."""

        def shown(block: Block) -> bool:
            return block.only in (None, place) and not (place == "terminal" and isinstance(block, Figure))

        sections = [Section(section.title, list(filter(shown, section.blocks))) for section in self.sections]
        return Document(self.title, self.verdict, [section for section in sections if section.blocks], self.files)

    @property
    def named(self) -> dict[str, Table | Figure]:
        """The tables and figures that are written as files."""
        blocks = (block for section in self.at("files").sections for block in section.blocks)
        named: dict[str, Table | Figure] = {}
        for block in blocks:
            if isinstance(block, Table | Figure) and named.setdefault(block.name, block) is not block:
                raise ValueError(f"Two tables or figures are named {block.name!r}.")
        return named

    def __getitem__(self, name: str) -> Table | Figure:
        if name not in self.named:
            raise unknown("table or figure", name, self.named)
        return self.named[name]

    def _repr_html_(self) -> str:
        return html.fragment(self.at("files"))
