"""Plugin manifest: what its schema misses."""
