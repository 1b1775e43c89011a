"""The pages that are the GM's alone: the console, its sheets, and the start page."""
