"""Localization: language keys and their files."""
