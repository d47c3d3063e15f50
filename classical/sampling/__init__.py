"""The classical sampler, and all that it shares with the circuits. No exact engine is imported."""
