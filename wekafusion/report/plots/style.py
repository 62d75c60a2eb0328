"""What all figures share. Colour never carries a meaning alone: marker, fill or dash repeats it."""

from collections.abc import Iterable

from rich.cells import cell_len

from wekafusion.report.document import one_line

# From the palette of Okabe and Ito, which colour-blind readers can tell apart. These also differ in lightness.
BLUE = "#0072B2"
ORANGE = "#E69F00"
VERMILION = "#D55E00"
SKY = "#56B4E9"
BLACK = "#000000"
GREY = "#666666"
LIGHT = "#D0D0D0"
WIDTH = 6.5  # Inches: the text of a page.
SPACE = "\N{EN SPACE}"  # Unlike ordinary spaces, a browser keeps it in an SVG.
LINE = 0.16  # Inches for one row of labels.


def label(name: str, longest: int = 44) -> str:
    """A name from a user's file, fit for an axis. A long one loses its middle, since variants differ at the end."""
    text = one_line(name)
    return text if len(text) <= longest else f"{text[: longest // 3]}…{text[longest // 3 + 1 - longest :]}"


def inches(names: Iterable[str]) -> float:
    """About how wide the longest of these labels is."""
    return 0.066 * max(cell_len(label(name)) for name in names)
