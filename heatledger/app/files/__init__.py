"""The files that users name: reading them, and where ours are kept."""
