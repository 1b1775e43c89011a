"""What happened, and the rules that decide it."""
