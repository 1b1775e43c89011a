"""The events of node hacking."""
