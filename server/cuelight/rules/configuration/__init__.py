"""Cuelight's own files: the configuration and the routing tests."""
