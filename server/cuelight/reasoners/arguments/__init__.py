"""Fills a function's arguments from a prompt, by its JSON schema and without a model."""
