"""A definition as a game: its kinds, commands and triggers."""
