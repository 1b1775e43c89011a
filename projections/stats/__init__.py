"""Statistics of dice and attempts."""
