"""Results for people: the terminal, HTML, Markdown, LaTeX and plots."""

import os

from wekafusion.experiment import Results


def show(results: Results) -> None:
    """Print the results to standard output."""
    print(results.errors.pivot_table("error", "method", "dataset", sort=False))


def save(results: Results, folder: str | os.PathLike[str]) -> None:
    """Write the results to a folder."""
    results.save(folder)
