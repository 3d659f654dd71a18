"""Agent manifest: what its schema misses."""
