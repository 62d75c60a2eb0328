"""The named methods, each a choice of members and a way to fuse them. Estimators and experiments share them."""

from wekafusion.methods.evidence import Evidence, PoolRun, run_pool
from wekafusion.methods.method import Combination, Method, Rule
from wekafusion.methods.registry import DEFAULT_METHODS, METHODS, PAPER_METHODS, find_methods
from wekafusion.methods.stacking import meta_problem, meta_values

__all__ = [
    "DEFAULT_METHODS",
    "METHODS",
    "PAPER_METHODS",
    "Combination",
    "Evidence",
    "Method",
    "PoolRun",
    "Rule",
    "find_methods",
    "meta_problem",
    "meta_values",
    "run_pool",
]
