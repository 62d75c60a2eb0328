"""A Document as HTML that runs no script and fetches nothing."""

import base64
from collections.abc import Mapping
from functools import cache

import jinja2

from wekafusion.errors import printable
from wekafusion.report.document import Document, Figure, one_line
lazy from wekafusion.report.render import images

FOLDED_ROWS = 70  # A longer table starts closed.


def page(document: Document, svgs: Mapping[str, bytes]) -> str:
    """A whole page. `svgs` holds each figure under its name."""
    return _render("page.html", document, svgs)


def fragment(document: Document) -> str:
    """For a notebook's cell. Its styles reach nothing outside it."""
    svgs = {}
    for section in document.sections:
        for block in section.blocks:
            if isinstance(block, Figure):
                svgs[block.name] = images.render(block, ["svg"])["svg"]
    return _render("fragment.html", document, svgs)


def _render(template: str, document: Document, svgs: Mapping[str, bytes]) -> str:
    encoded = {name: base64.b64encode(svg).decode() for name, svg in svgs.items()}
    return _environment().get_template(template).render(document=document, svgs=encoded, folded_rows=FOLDED_ROWS)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"line": one_line, "lines": printable, "kind": lambda block: type(block).__name__}
    return environment
