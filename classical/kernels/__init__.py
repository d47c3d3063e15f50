"""What all compiled code shares: how it is compiled, and its words and arrays."""
