"""A Document as LaTeX. A table's file needs only booktabs, and compiles with pdfLaTeX and XeLaTeX."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import groupby

from wekafusion.errors import printable
from wekafusion.report.document import Block, Cell, Code, Document, Figure, Paragraph, Table, one_line
from wekafusion.report.render.layout import Placed, panels, wrap

WIDTH = 84  # Characters across the article class's text, in the tables' type size.
ROWS = 44  # The most lines in one float.

_SYMBOLS = {
    **{char: "\\" + char for char in "&%$#_{}"},
    # Braces keep these from joining a neighbour in a ligature, or from being read as an argument of \\.
    **{char: "{" + char + "}" for char in "[]*`"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "±": r"$\pm$",
    "×": r"$\times$",
    "−": "$-$",
    "≤": r"$\leq$",
    "≥": r"$\geq$",
    "–": "{--}",
    "—": "{---}",
    "…": r"\dots{}",
    "†": r"\dag{}",
    **dict(
        zip(
            "ßæÆøØłŁœŒı",
            (rf"\{name}{{}}" for name in ("ss", "ae", "AE", "o", "O", "l", "L", "oe", "OE", "i")),
            strict=True,
        )
    ),
}
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", "`'^~=u.\"rHvc", strict=True)
)
# pdfLaTeX stops at a character that its fonts lack, so there the second argument, the code points, is printed.
_UNICODE_MACRO = r"\providecommand{\wfunicode}[2]{\ifdefined\Umathchar#1\else{\tiny#2}\fi}"
_PREAMBLE = r"""\documentclass[a4paper]{article}
\usepackage[margin=25mm]{geometry}
\usepackage{booktabs,graphicx}
\ifdefined\Umathchar
  \usepackage{fontspec}
  \IfFontExistsTF{Noto Sans CJK JP}{
    \newfontfamily\wffont{Noto Sans CJK JP}
    \newcommand{\wfunicode}[2]{{\wffont#1}}}{}
\fi
\setlength{\parindent}{0pt}
\setlength{\parskip}{1ex}
\sloppy"""


def escape(text: str) -> str:
    parts = []
    for known, run in groupby(unicodedata.normalize("NFC", one_line(text)), lambda char: _spelling(char) is not None):
        chars = "".join(run)
        if known:
            parts += [_spelling(char) or "" for char in chars]
        else:
            points = " ".join(f"U+{ord(char):04X}" for char in chars)
            parts.append(rf"\wfunicode{{{chars}}}{{{points}}}")
    return re.sub("-(?=-)", "-{}", "".join(parts)) if "--" in text else "".join(parts)


def _spelling(char: str) -> str | None:
    """The character in the commands that every LaTeX has, if it can be written so."""
    if char in _SYMBOLS or char.isascii():
        return _SYMBOLS.get(char, char)
    letter, *accents = list(unicodedata.normalize("NFD", char))
    if letter.isascii() and letter.isalpha() and len(accents) == 1 and accents[0] in _ACCENTS:
        return rf"\{_ACCENTS[accents[0]]}{{{letter}}}"
    return None


def render(document: Document) -> str:
    """A whole paper, which inputs the tables' files and includes the figures'."""
    parts = [_PREAMBLE, _UNICODE_MACRO, r"\begin{document}"]
    parts += [rf"\section*{{{escape(document.title)}}}", escape(document.verdict)]
    for section in document.sections:
        parts += [rf"\subsection*{{{escape(section.title)}}}", *map(_block, section.blocks)]
        if any(isinstance(block, Table | Figure) for block in section.blocks):
            parts.append(r"\clearpage")
    return "\n\n".join([*parts, r"\end{document}"]) + "\n"


def _block(block: Block) -> str:
    if isinstance(block, Paragraph):
        return escape(block.text)
    if isinstance(block, Code):
        lines = r"\par ".join(map(escape, printable(block.text).splitlines()))
        lines = re.sub(r"(?<!\\)'", r"\\textquotesingle{}", lines).replace(",", r",\allowbreak{}")
        return rf"{{\small\ttfamily\raggedright\setlength{{\parskip}}{{0pt}}{lines}\par}}"
    if isinstance(block, Figure):
        limits = rf"width={min(block.size[0], 6.25):.2f}in,height=0.85\textheight,keepaspectratio"
        body = [rf"\includegraphics[{limits}]{{figures/{block.name}.pdf}}", rf"\caption{{{escape(block.caption)}}}"]
        return _float("figure", body)
    assert isinstance(block, Table)
    if block.folded:
        return escape(f"{block.caption} See tables/{block.name}.tex.")
    return rf"\input{{tables/{block.name}.tex}}"


def render_table(table: Table) -> str:
    """One float, or several where the table is wider or longer than a page."""
    floats: list[str] = []
    footnote = escape(table.footnote())
    for panel in panels(table, WIDTH):
        for page in _pages(panel):
            caption = rf"\caption{{{escape(table.caption)}}}\label{{tab:{table.name}}}"
            if floats:
                caption = r"\addtocounter{table}{-1}\caption{Continued.}"
            body = [
                caption,
                r"\smallskip\footnotesize\setlength{\tabcolsep}{3.5pt}",
                *_tabular(panel, page, table.breaks),
            ]
            floats.append(_float("table", [*body, rf"\par\smallskip {footnote}"] if footnote else body))
    # LaTeX can hold back only so many floats.
    text = "\n\\clearpage\n".join("\n".join(floats[start : start + 10]) for start in range(0, len(floats), 10))
    return "\n".join(
        [r"% Needs \usepackage{booktabs}.", *([_UNICODE_MACRO] if r"\wfunicode" in text else []), text, ""]
    )


def _float(kind: str, body: Sequence[str]) -> str:
    return "\n".join([rf"\begin{{{kind}}}[!htbp]", r"\centering", *body, rf"\end{{{kind}}}"])


def _pages(panel: Sequence[Placed]) -> list[list[int]]:
    pages: list[list[int]] = [[]]
    lines = 0
    for row in range(len(panel[0].column.cells)):
        height = max(len(wrap(each.column.cells[row].value, each.width)) for each in panel)
        if pages[-1] and lines + height > ROWS:
            pages.append([])
            lines = 0
        pages[-1].append(row)
        lines += height
    return pages


def _tabular(panel: Sequence[Placed], rows: Sequence[int], breaks: Sequence[int]) -> list[str]:
    def line(cells: Sequence[str]) -> str:
        return " & ".join(cells) + r" \\"

    lines = [rf"\begin{{tabular}}{{{''.join(map(_side, panel))}}}", r"\toprule"]
    lines.append(line([_stacked(each.column.header, each, "b") for each in panel]))
    lines.append(r"\midrule")
    for row in rows:
        if row in breaks and row != rows[0]:
            lines.append(r"\midrule")
        lines.append(line([_cell(each.column.cells[row], each) for each in panel]))
    return [*lines, r"\bottomrule", r"\end{tabular}"]


def _side(placed: Placed) -> str:
    return "r" if placed.column.numeric else "l"


def _stacked(text: str, placed: Placed, anchor: str) -> str:
    lines = list(map(escape, wrap(text, placed.width)))
    body = r"\\".join(lines)
    return (
        body if len(lines) == 1 else rf"\begin{{tabular}}[{anchor}]{{@{{}}{_side(placed)}@{{}}}}{body}\end{{tabular}}"
    )


def _cell(cell: Cell, placed: Placed) -> str:
    text = _stacked(cell.value, placed, "t")
    if placed.column.numeric and text.startswith("-"):
        text = "$-$" + text[1:]
    if cell.bold:
        text = rf"\textbf{{{text}}}"
    mark = "$-$" if cell.mark == "-" else escape(cell.mark)
    return text + rf"\rlap{{\textsuperscript{{{mark}}}}}" if mark else text
