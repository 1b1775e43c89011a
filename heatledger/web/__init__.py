"""The browser: the GM's console and the players' screen."""
