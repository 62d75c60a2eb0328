"""A Document as the files of a report."""

from pathlib import Path

from wekafusion.report.document import Document, Table
from wekafusion.report.render import html, images, latex, markdown, spreadsheet


def write(document: Document, empty_folder: Path) -> None:
    def put(name: str, content: str | bytes) -> None:
        path = empty_folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)

    document = document.at("files")
    svgs = {}
    for name, block in document.named.items():
        if isinstance(block, Table):
            put(f"tables/{name}.csv", spreadsheet.render(block))
            put(f"tables/{name}.md", markdown.render_block(block) + "\n")
            put(f"tables/{name}.tex", latex.render_table(block))
        else:
            drawn = images.render(block, ["svg", "pdf", "png"])
            svgs[name] = drawn["svg"]
            put(f"figures/{name}.pdf", drawn["pdf"])
            put(f"figures/{name}.png", drawn["png"])
    put("report.html", html.page(document, svgs))
    put("report.md", markdown.render(document))
    put("report.tex", latex.render(document))
    for name, make in document.files.items():
        content = make()
        put(name, content if isinstance(content, str) else spreadsheet.render_frame(content))
