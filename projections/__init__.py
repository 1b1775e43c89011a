"""What the entries mean: status, story, history of a value and the players' view."""
