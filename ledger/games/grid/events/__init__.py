"""The Grid's events."""
