"""Tolerant readers that keep every value's place in its file."""
