"""From counts to figures: plain shots, amplitude amplification and amplitude estimation."""
