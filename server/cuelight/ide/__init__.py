"""Editing features, in the product's own types."""
