"""Schemas and versions: what Microsoft's schemas demand."""
