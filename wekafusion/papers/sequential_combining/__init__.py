"""Górecki, *Sequential combining in discriminant analysis* (European Conference on Data Analysis, 2013)."""

from wekafusion.papers.sequential_combining.protocols import CATALOGUE_ID, PAPER

__all__ = ["CATALOGUE_ID", "PAPER"]
