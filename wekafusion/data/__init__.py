"""Data sets, the readers that make them from files, and the catalogue of public sets."""

from wekafusion.data.dataset import Column, Dataset, Schema

__all__ = ["Column", "Dataset", "Schema"]
