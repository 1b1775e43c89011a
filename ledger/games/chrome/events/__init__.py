"""The Chrome Market's events."""
