"""A Document as plain text, 80 columns wide."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from rich.cells import cell_len

from wekafusion.errors import printable
from wekafusion.report.document import Block, Code, Document, Paragraph, Table, one_line
from wekafusion.report.render.layout import GAP, Placed, panels, wrap

WIDTH = 80


def render(document: Document) -> str:
    """The blocks one after another, then the verdict. Captions stand in for the titles."""
    blocks = [block for section in document.at("terminal").sections for block in section.blocks]
    return "\n\n".join("\n".join(_lines(block)) for block in [*blocks, Paragraph(document.verdict)]).rstrip()


def _lines(block: Block) -> Iterator[str]:
    if isinstance(block, Paragraph):
        yield from wrap(one_line(block.text), WIDTH)
    elif isinstance(block, Code):
        yield printable(block.text)
    elif isinstance(block, Table):
        yield from wrap(one_line(block.caption), WIDTH)
        for panel in panels(block, WIDTH):
            yield ""
            yield from _panel(panel, block.breaks)
        if footnote := block.footnote(bold=False):
            yield ""
            yield from wrap(one_line(footnote), WIDTH)


def _panel(panel: Sequence[Placed], breaks: Sequence[int]) -> Iterator[str]:
    rule = "-" * (sum(each.span for each in panel) - GAP)
    headers = [wrap(each.column.header, each.width) for each in panel]
    height = max(map(len, headers))
    yield from _row(panel, [[""] * (height - len(lines)) + lines for lines in headers], [])
    for number, cells in enumerate(zip(*(each.column.cells for each in panel), strict=True)):
        if number == 0 or number in breaks:
            yield rule
        texts = [wrap(cell.value, each.width) for cell, each in zip(cells, panel, strict=True)]
        yield from _row(panel, texts, [cell.mark for cell in cells])


def _row(panel: Sequence[Placed], texts: Sequence[list[str]], marks: Iterable[str]) -> Iterator[str]:
    for line in zip_longest(*texts, fillvalue=""):
        parts = []
        for each, text, mark in zip(panel, line, [*marks, *[""] * len(panel)], strict=False):
            padding = " " * (each.width - cell_len(text))
            parts.append((padding + text if each.column.numeric else text + padding) + mark.rjust(each.mark_width))
        yield (" " * GAP).join(parts).rstrip()
        marks = ()
