"""What a game is built from: commands, events, things, fields and dice."""
