"""From a `Dataset`, an item and settings to `Subcontexts`, which is all that an engine sees."""
