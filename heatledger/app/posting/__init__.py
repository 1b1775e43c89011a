"""Sending the players' view of new entries to Discord: what `post` and the bot share."""
