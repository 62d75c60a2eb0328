"""Votes, learned weights and measures: arrays in, arrays out."""
