"""A Figure as PDF, PNG or SVG. The same figure always gives the same bytes."""

import io
import logging
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import matplotlib.figure
import matplotlib.style
from matplotlib import font_manager, rcsetup
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.text import Text
from PIL import Image

from wekafusion.errors import notify
from wekafusion.report.document import Figure
from wekafusion.report.plots import style

FONT = "DejaVu Sans"  # It comes with matplotlib.
_DPI = 200
_SETTINGS: dict[str, Any] = {
    "font.size": 8,
    "axes.titlesize": 8.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.linewidth": 0.6,
    "axes.prop_cycle": rcsetup.cycler(color=[style.BLUE, style.ORANGE, style.BLACK, style.VERMILION, style.SKY]),
    "grid.color": "#E6E6E6",
    "legend.frameon": False,
    "text.parse_math": False,  # A dollar sign in a name is a dollar sign.
    "pdf.fonttype": 42,  # Publishers refuse Type 3 fonts.
    "svg.fonttype": "none",
    "svg.hashsalt": "wekafusion",
}
_METADATA: dict[str, dict[str, Any]] = {
    "pdf": {"CreationDate": None, "Creator": None, "Producer": None},
    "png": {"Software": None},
    "svg": {"Date": None, "Creator": None, "Format": None, "Type": None},
}


def render(block: Figure, formats: Iterable[str]) -> dict[str, bytes]:
    with matplotlib.style.context(["default", _SETTINGS]), _quiet_fonts():
        layout = ConstrainedLayoutEngine(h_pad=0.06, w_pad=0.06)
        figure = matplotlib.figure.Figure(block.size, dpi=_DPI, layout=layout)
        FigureCanvasAgg(figure)
        block.draw(figure)
        texts = figure.findobj(Text)
        families = _families(frozenset(char for text in texts for char in text.get_text() if not char.isascii()))
        for text in texts:
            text.set_fontfamily([*families, "sans-serif"])
        layout.execute(figure)
        figure.set_layout_engine(None)  # One layout serves every format.
        images = {}
        for name in formats:
            buffer = io.BytesIO()
            figure.savefig(buffer, format=name, metadata=_METADATA[name])
            images[name] = _with_palette(buffer) if name == "png" else buffer.getvalue()
    return images


@contextmanager
def _quiet_fonts() -> Iterator[None]:
    """matplotlib remarks on each missing glyph and weight. `_families` says what matters once, and what to do."""
    logger = logging.getLogger("matplotlib.font_manager")
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing from")
            yield
    finally:
        logger.setLevel(level)


@cache
def _families(characters: frozenset[str]) -> list[str]:
    """Our font, and after it installed fonts for the characters that it lacks."""
    families: list[str] = []
    missing = set(map(ord, characters))
    # The Last Resort font has every character, as a box.
    installed = {entry.name for entry in font_manager.fontManager.ttflist if not entry.name.startswith("Last Resort")}
    for family in sorted(installed, key=lambda name: (name != FONT, "Sans" not in name, name)):
        font = font_manager.get_font(font_manager.findfont(font_manager.FontProperties(family=[family])))
        found = {code for code in missing if font.get_char_index(code)}
        if found or family == FONT:
            families.append(family)
        missing -= found
        if not missing:
            return families
    notify(
        f"No font that matplotlib knows has {''.join(map(chr, sorted(missing)[:10]))}, so PDF and PNG figures show "
        "boxes there; report.html is not affected. Install one, such as Noto Sans CJK, delete the font list in "
        f"{matplotlib.get_cachedir()} and run `wekafusion report`."
    )
    return families


def _with_palette(png: io.BytesIO) -> bytes:
    """The image in 256 colours, which makes it a third of the size."""
    smaller = io.BytesIO()
    Image.open(png).convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE).save(smaller, "png", dpi=(_DPI, _DPI))
    return smaller.getvalue()
