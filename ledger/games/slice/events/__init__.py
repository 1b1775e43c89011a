"""The events of slicing."""
