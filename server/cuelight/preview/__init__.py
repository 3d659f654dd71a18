"""Assembles a conversation from settings. The only holder of the user's keys and tokens."""
