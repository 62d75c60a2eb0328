"""Górecki, *Sequential combining in discriminant analysis* (European Conference on Data Analysis, 2013)."""

from wekafusion.papers.sequential_combining.protocols import PAPER

__all__ = ["PAPER"]
