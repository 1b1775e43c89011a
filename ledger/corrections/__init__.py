"""Undo, redo, retcon, reroll and disputes: new entries about old ones."""
