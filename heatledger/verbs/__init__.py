"""Commands that write no entry. Each module is named after the first word that it defines."""
