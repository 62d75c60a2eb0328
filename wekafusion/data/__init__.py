"""Data sets, the readers that make them from files, and the catalogue of public sets."""

from wekafusion.data import catalogue
from wekafusion.data.dataset import Column, Dataset, Schema
from wekafusion.data.loading import load

__all__ = ["Column", "Dataset", "Schema", "catalogue", "load"]
