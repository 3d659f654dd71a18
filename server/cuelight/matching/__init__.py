"""Ranks an agent's functions for a prompt, and explains the ranking."""
