"""The language of command lines and play files."""
