"""Routing: advice that needs the embedding model, given in the editor."""
