"""Listening, letting people in, and pushing to their pages."""
