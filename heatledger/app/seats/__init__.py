"""What `execute` does for a seat: its rights, its calls, and what it is told."""
