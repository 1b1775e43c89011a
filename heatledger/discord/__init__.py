"""The Discord bot. Only `client` and `channel` import discord.py."""
