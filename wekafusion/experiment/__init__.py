"""Cross-validated comparisons, their results and their significance tests."""

from wekafusion.experiment.comparison import compare
from wekafusion.experiment.results import Results

__all__ = ["Results", "compare"]
