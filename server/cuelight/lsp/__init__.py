"""The language server. It translates, and decides nothing."""
