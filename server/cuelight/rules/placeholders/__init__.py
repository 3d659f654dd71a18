"""Placeholders: variables and included files."""
