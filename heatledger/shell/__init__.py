"""Typing at the table. Only `prompt`, `tab` and `history` import prompt_toolkit."""
