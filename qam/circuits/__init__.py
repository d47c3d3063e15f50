"""Circuits, built from an item's subcontexts in polynomial time."""
