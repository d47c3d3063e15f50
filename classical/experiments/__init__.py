"""The studies of the Analogical Modeling literature, each of which gives a tidy table."""
