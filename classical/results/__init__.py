"""What the exact engines return."""
