"""Routing tests: which function each prompt should reach."""
