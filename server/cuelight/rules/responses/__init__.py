"""Responses: citations and Adaptive Cards."""
