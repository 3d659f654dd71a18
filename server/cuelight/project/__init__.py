"""Finds projects and reads them into immutable, typed snapshots."""
