"""The exact engine as a scikit-learn classifier, and what the quantum one shares with it."""
