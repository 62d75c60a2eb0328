"""A Document as GitHub's Markdown."""

import re

from wekafusion.errors import printable
from wekafusion.report.document import Block, Cell, Code, Document, Figure, Paragraph, Table, one_line

# What may start markup anywhere, and what may start a list or a rule at the start of a line.
_SPECIAL = re.compile(r"[\\`*_\[\]|#$~]|^[-+=](?![\d.])|(?<=\d)[.)](?= )")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def escape(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", one_line(text).strip()).translate(_ENTITIES)


def render(document: Document) -> str:
    parts = [f"# {escape(document.title)}", escape(document.verdict)]
    for section in document.sections:
        parts += [f"## {escape(section.title)}", *map(render_block, section.blocks)]
    return "\n\n".join(parts) + "\n"


def render_block(block: Block) -> str:
    if isinstance(block, Paragraph):
        return escape(block.text)
    if isinstance(block, Code):
        return "\n".join(f"    {line}" for line in printable(block.text).splitlines())
    if isinstance(block, Figure):
        return f"![{block.name}](figures/{block.name}.png)\n\n{escape(block.caption)}"
    assert isinstance(block, Table)
    columns = [
        [escape(column.header), "--:" if column.numeric else ":--", *map(_cell, column.cells)]
        for column in block.columns()
    ]
    rows = "\n".join(f"| {' | '.join(row)} |" for row in zip(*columns, strict=True))
    return "\n\n".join(filter(None, [escape(block.caption), rows, escape(block.footnote())]))


def _cell(cell: Cell) -> str:
    text = escape(cell.value)
    return f"{f'**{text}**' if cell.bold and text else text} {escape(cell.mark)}".rstrip()
