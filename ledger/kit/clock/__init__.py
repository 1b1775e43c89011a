"""Game time: durations, calendars and dates."""
