"""Entries on disk, their digest chain, and the caches beside them."""
