"""Each paper's frozen settings, published figures and protocol."""

from importlib import import_module

from wekafusion.errors import unknown
from wekafusion.papers.replication import Paper, Replication

NAMES = ("selective-fusion", "sequential-combining")

__all__ = ["NAMES", "Paper", "Replication", "find_paper"]


def find_paper(name: str) -> Paper:
    """The PAPER of the sub-package with that name."""
    if name not in NAMES:
        raise unknown("paper", name, NAMES)
    return import_module(f"{__name__}.{name.replace('-', '_')}").PAPER
