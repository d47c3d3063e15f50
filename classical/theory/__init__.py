"""Analogical Modeling as defined, with no regard for speed."""
