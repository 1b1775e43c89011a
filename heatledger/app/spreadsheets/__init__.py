"""A spreadsheet as commands: a row is a command, and a column an argument or option."""
