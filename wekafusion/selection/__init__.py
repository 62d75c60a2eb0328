"""Choosing the best group of learners from their cross-validation errors."""

from wekafusion.selection.procedures import TESTS, Selection, check_alpha, select

__all__ = ["TESTS", "Selection", "check_alpha", "select"]
