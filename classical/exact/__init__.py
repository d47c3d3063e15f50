"""The exact engines: from `Subcontexts` to integer counts and scores."""
