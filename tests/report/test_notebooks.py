"""Every notebook runs from top to bottom, and shows what it made."""

from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

FOLDER = Path(__file__).parents[2] / "notebooks"


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.ipynb")), ids=lambda path: path.stem)
def test_the_notebook_runs(path, tmp_path, monkeypatch):
    for variable in ("TMPDIR", "IPYTHONDIR"):
        monkeypatch.setenv(variable, str(tmp_path))
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": str(FOLDER)}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    # IPython shows an exception in _repr_html_, but does not fail the cell.
    assert not [output for output in outputs if output.output_type == "error" or output.get("name") == "stderr"]
    pages = "".join(output.get("data", {}).get("text/html", "") for output in outputs)
    assert 'class="wekafusion' in pages and "<table" in pages and "<img" in pages
