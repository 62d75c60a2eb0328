"""Tsoumakas, Angelis and Vlahavas (2005), Selective Fusion of Heterogeneous Classifiers."""

from wekafusion.papers.selective_fusion.protocol import PAPER

__all__ = ["PAPER"]
