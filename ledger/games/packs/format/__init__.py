"""From the text of a pack to its definition, and the mistakes in it."""
