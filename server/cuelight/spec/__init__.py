"""Microsoft's schemas and the platform's limits."""
